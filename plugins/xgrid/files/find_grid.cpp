#include "files/find_grid.hpp"

#include "files/conventions.hpp"

#include <assay/support/text.hpp>

#include <algorithm>
#include <map>

namespace xgrid {
namespace {

using Form = GridVariables::Form;

// WRF gives its coordinates a time.
std::vector<Dimension> own_dimensions(const Variable& coordinate) {
  const auto& all = coordinate.dimensions;
  const bool is_timed = all.size() == 3 && (all[0].is_unlimited || all[0].length == 1);
  return {all.begin() + (is_timed ? 1 : 0), all.end()};
}

bool are_alike(const Variable& one, const Variable& other) {
  return std::ranges::equal(one.dimensions, other.dimensions, {}, &Dimension::id, &Dimension::id);
}

GridVariables with_bounds(const NetcdfFile& file, Form form, std::vector<Dimension> dimensions,
                          const Variable& lon, const Variable& lat) {
  GridVariables grid{form, std::move(dimensions), {file, lon, false}, {file, lat, true}, {}, {},
                     {}};
  if (const auto bounds = bounds_of(file, lon)) grid.lon_bounds = grid.lon.bounds(file, *bounds);
  if (const auto bounds = bounds_of(file, lat)) grid.lat_bounds = grid.lat.bounds(file, *bounds);
  return grid;
}

void add_pairs(const NetcdfFile& file, std::span<const Variable> lons,
               std::span<const Variable> lats, Form axes, std::vector<GridVariables>& grids) {
  const auto is_axis = [](const Variable& one, std::span<const Variable> others) {
    return one.dimensions.size() == 1 && std::ranges::none_of(others, [&](const Variable& other) {
             return are_alike(one, other);
           });
  };
  for (const Variable& lon : lons) {
    for (const Variable& lat : lats) {
      if (is_axis(lon, lats) && is_axis(lat, lons)) {
        grids.push_back(with_bounds(file, axes, {lat.dimensions[0], lon.dimensions[0]}, lon, lat));
      } else if (axes == Form::axes && are_alike(lon, lat) && own_dimensions(lon).size() <= 2) {
        grids.push_back(with_bounds(file, Form::points, own_dimensions(lon), lon, lat));
      }
    }
  }
}

std::pair<Angles, Angles> mesh_coordinates(const NetcdfFile& file, const Variable& mesh,
                                           const char* attribute) {
  std::pair<Angles, Angles> found;
  for (const std::string& name : names_in(file.text(mesh, attribute))) {
    const auto variable = file.find(name);
    const Role role = variable ? role_of(file, *variable) : Role::none;
    if (variable && role == Role::longitude) found.first = {file, *variable, false};
    if (variable && role == Role::latitude) found.second = {file, *variable, true};
  }
  return found.first && found.second ? found : std::pair<Angles, Angles>();
}

GridVariables ugrid_mesh(const NetcdfFile& file, const Variable& mesh) {
  const Variable faces = file.variable(file.text(mesh, "face_node_connectivity"));
  if (faces.dimensions.size() != 2) file.fail(faces.name, " must have two dimensions");
  const auto [node_lon, node_lat] = mesh_coordinates(file, mesh, "node_coordinates");
  if (!node_lon) file.fail("the nodes of ", mesh.name, " have no longitudes and latitudes");
  const auto [lon, lat] = mesh_coordinates(file, mesh, "face_coordinates");
  const bool is_turned = faces.dimensions[1].name == file.text(mesh, "face_dimension");
  return {Form::mesh, {faces.dimensions[is_turned ? 1 : 0]}, lon, lat, node_lon, node_lat, faces};
}

GridVariables mpas_mesh(const NetcdfFile& file, const Variable& faces) {
  if (file.text({}, "on_a_sphere") == "NO") file.fail("its mesh is not on a sphere");
  if (faces.dimensions.size() != 2) file.fail(faces.name, " must have two dimensions");
  const auto radians = [&](const std::string& name) {
    Angles angles(file, file.variable(name), name.starts_with("lat"));
    angles.in_radians = !file.text(angles.variable, "units").starts_with("deg");
    return angles;
  };
  return {Form::mesh,
          {faces.dimensions[0]},
          radians("lonCell"),
          radians("latCell"),
          radians("lonVertex"),
          radians("latVertex"),
          faces};
}

// Higher for a description that leaves less to be guessed. True axes come before points that may be
// data, such as where each cell was observed.
int quality(const GridVariables& grid) {
  const bool has_bounds = grid.lon_bounds && grid.lat_bounds;
  const std::string name = assay::lower_case(grid.lon.variable.name);
  const bool is_usual = name.starts_with("geolon") || name == "lon" || name == "longitude" ||
                        name == "lon2d" || name == "nav_lon" || name == "tlong";
  switch (grid.form) {
    case Form::mesh: return 7;
    case Form::rotated: return 5;
    case Form::axes: return has_bounds ? 4 : 2;
    default: return has_bounds ? 6 : (grid.dimensions.size() == 1 ? 0 : (is_usual ? 3 : 1));
  }
}

// Higher for TLONG and TLAT than for ULONG and TLAT, and for axes that are named as their
// dimensions.
int naming(const GridVariables& grid) {
  const auto& lon = grid.lon.variable.name;
  const auto& lat = grid.lat.variable.name;
  return static_cast<int>(!lon.empty() && !lat.empty() && lon[0] == lat[0]) +
         static_cast<int>(lon == grid.dimensions.back().name) +
         static_cast<int>(lat == grid.dimensions.front().name);
}

std::vector<std::ptrdiff_t> count_users(const NetcdfFile& data,
                                        std::span<const GridVariables> grids) {
  std::vector<Variable> fields = data.variables();
  const std::set<std::string> parts = grid_variables(data);
  std::erase_if(fields, [&](const Variable& variable) { return parts.contains(variable.name); });
  std::vector<std::ptrdiff_t> counts;
  for (const GridVariables& grid : grids) {
    const auto uses = [&](const Variable& field) { return lies_on(data, field, grid); };
    counts.push_back(quality(grid) > 0 ? std::ranges::count_if(fields, uses) : 0);
  }
  return counts;
}

}  // namespace

std::vector<GridVariables> all_grids(const NetcdfFile& file) {
  std::vector<GridVariables> grids;
  const std::vector<Variable> variables = file.variables();
  std::set<std::string> bounds;
  for (const Variable& variable : variables) {
    if (const auto sides = bounds_of(file, variable)) bounds.insert(sides->name);
  }
  std::map<Role, std::vector<Variable>> by_role;
  for (const Variable& variable : variables) {
    if (!bounds.contains(variable.name)) by_role[role_of(file, variable)].push_back(variable);
    if (variable.name == "verticesOnCell") grids.push_back(mpas_mesh(file, variable));
    if (!file.text(variable, "face_node_connectivity").empty())
      grids.push_back(ugrid_mesh(file, variable));
  }
  add_pairs(file, by_role[Role::longitude], by_role[Role::latitude], Form::axes, grids);
  // Without their pole, rotated axes serve only to say what is wrong.
  const auto has_pole = [&](const Variable& mapping) {
    return file.number(mapping, "grid_north_pole_latitude").has_value();
  };
  if (grids.empty() || std::ranges::any_of(variables, has_pole)) {
    add_pairs(file, by_role[Role::rotated_longitude], by_role[Role::rotated_latitude],
              Form::rotated, grids);
  }
  return grids;
}

bool lies_on(const NetcdfFile& data, const Variable& field, const GridVariables& grid) {
  const auto has = [&](const Dimension& ours) {
    return std::ranges::count_if(field.dimensions, [&](const Dimension& theirs) {
             return theirs.name == ours.name && theirs.length == ours.length;
           }) == 1;
  };
  if (!field.is_numeric() || !std::ranges::all_of(grid.dimensions, has)) return false;
  if (grid.form == Form::rotated || grid.form == Form::mesh) return true;
  const std::vector<std::string> names = names_in(data.text(field, "coordinates"));
  const auto agrees = [&](const Angles& ours, Role role) {
    return std::ranges::count(names, ours.variable.name) > 0 ||
           std::ranges::none_of(names, [&](const std::string& name) {
             const auto other = data.find(name);
             return other ? role_of(data, *other) == role
                          : role == Role::longitude && is_named_like_longitude(name);
           });
  };
  return agrees(grid.lon, Role::longitude) && agrees(grid.lat, Role::latitude);
}

GridVariables find_grid(const NetcdfFile& file, const NetcdfFile& data,
                        const std::vector<std::string>& fields) {
  if (file.find("gridfiles") || file.find("arcx"))
    file.fail("it belongs to a mosaic; name the mosaic file with input_mosaic or output_mosaic");
  std::vector<GridVariables> grids = all_grids(file);
  if (grids.empty()) {
    file.fail(
        "it describes no grid, since it has no longitudes and latitudes. If it is the data, name "
        "its grid with input_grid, input_mosaic or cube");
  }
  for (const std::string& name : fields) {
    std::vector<GridVariables> its = grids;
    const Variable field = data.variable(name);
    std::erase_if(its, [&](const GridVariables& grid) { return !lies_on(data, field, grid); });
    if (its.empty()) continue;
    grids = std::move(its);
    break;
  }
  const std::vector<std::ptrdiff_t> in_data = count_users(data, grids);
  const std::vector<std::ptrdiff_t> in_file = count_users(file, grids);
  const auto score = [&](const GridVariables& grid) {
    // ICON's grid files have more variables on the edges than on the cells.
    const bool is_icons = grid.lon.variable.name == "clon" && grid.lat.variable.name == "clat";
    const std::ptrdiff_t at = &grid - grids.data();
    return std::tuple(is_icons, in_data[at], in_data[at] > 0 ? 0 : in_file[at], quality(grid),
                      naming(grid));
  };
  return *std::ranges::max_element(grids, {}, score);
}

}  // namespace xgrid
