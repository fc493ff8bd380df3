#include "files/coordinates.hpp"

#include "files/conventions.hpp"
#include "geometry/grid.hpp"

#include <assay/support/text.hpp>

#include <algorithm>

namespace xgrid {
namespace {

std::string units_of(const NetcdfFile& file, const Variable& variable) {
  return assay::lower_case(file.text(variable, "units"));
}

// "east" of "degrees_east", and nothing of "degrees". Other units give a question mark.
std::string after_degrees(const std::string& units) {
  for (const std::string_view word : {"degrees", "degree", "deg"}) {
    if (units.starts_with(word))
      return units.substr(std::min(units.find_first_not_of("_ ", word.size()), units.size()));
  }
  return "?";
}

// `word` is "longitude" or "latitude".
bool is_named_like(const std::string& name, const std::string& word) {
  const std::string lower = assay::lower_case(name);
  const std::string stem = word.substr(0, 3);
  for (const std::string_view ending : {"", "g", "_t", "_c", "_u", "_v", "_rho"}) {
    if (lower.ends_with(stem + std::string(ending))) return true;
  }
  const bool is_a_word =
      lower.starts_with("long_") || lower.starts_with("longw") || lower.starts_with("late");
  return (lower.starts_with(stem) && !is_a_word) || lower.ends_with(word);
}

// `side` is "east" or "north".
bool is_coordinate(const NetcdfFile& file, const Variable& variable, const std::string& word,
                   const std::string& side) {
  const std::string standard_name = assay::lower_case(file.text(variable, "standard_name"));
  if (standard_name == word || standard_name == "grid_" + word) return true;
  const std::string units = units_of(file, variable);
  const std::string way = after_degrees(units);
  if (way == side || way == side.substr(0, 1)) return true;
  const bool is_angle = way.empty() || units == "rad" || units == "radian" || units == "radians";
  if (is_angle) return is_named_like(variable.name, word);
  const std::string name = assay::lower_case(variable.name);
  const std::string stem = word.substr(0, 3);
  const std::set<std::string> usual{word,          stem,          "r" + stem,    stem + "2d",
                                    "nav_" + stem, stem + "cell", stem + "edge", stem + "vertex"};
  return units.empty() && usual.contains(name);
}

}  // namespace

bool is_named_like_longitude(const std::string& name) {
  return is_named_like(name, "longitude");
}

Role role_of(const NetcdfFile& file, const Variable& variable) {
  if (!variable.is_numeric() || variable.dimensions.empty()) return Role::none;
  const std::string name = assay::lower_case(variable.name);
  const std::string standard_name = file.text(variable, "standard_name");
  const bool is_rotated =
      standard_name.starts_with("grid_l") ||
      (standard_name.empty() && variable.dimensions.size() == 1 &&
       (name == "rlon" || name == "rlat" ||
        assay::lower_case(file.text(variable, "long_name")).find("rotated") != std::string::npos));
  if (is_coordinate(file, variable, "longitude", "east"))
    return is_rotated ? Role::rotated_longitude : Role::longitude;
  if (is_coordinate(file, variable, "latitude", "north"))
    return is_rotated ? Role::rotated_latitude : Role::latitude;
  return Role::none;
}

std::optional<Variable> bounds_of(const NetcdfFile& file, const Variable& coordinate) {
  const std::string& name = coordinate.name;
  const std::string scrip = name.starts_with("grid_center") ? "grid_corner" + name.substr(11) : "";
  for (const std::string& other : {file.text(coordinate, "bounds"), file.text(coordinate, "edges"),
                                   name + "_bnds", name + "_bounds", name + "_vertices", scrip}) {
    if (auto found = file.find(other); found && other != name) return found;
  }
  return {};
}

std::set<std::string> grid_variables(const NetcdfFile& file) {
  std::set<std::string> names;
  for (const Variable& variable : file.variables()) {
    const bool is_axis = variable.dimensions.size() == 1 &&
                         variable.dimensions[0].name == variable.name &&
                         is_horizontal_axis(file, variable.dimensions[0]);
    if (is_axis || role_of(file, variable) != Role::none) {
      names.insert(variable.name);
      if (const auto bounds = bounds_of(file, variable)) names.insert(bounds->name);
    }
    const std::string role = file.text(variable, "cf_role");
    if (role == "mesh_topology" || role.ends_with("_connectivity") ||
        !file.text(variable, "grid_mapping_name").empty())
      names.insert(variable.name);
    if (role == "mesh_topology") names.insert(file.text(variable, "face_node_connectivity"));
  }
  if (names.contains("grid_corner_lon")) names.insert({"grid_dims", "grid_imask", "grid_area"});
  if (file.find("verticesOnCell")) {
    names.insert({"verticesOnCell", "nEdgesOnCell", "cellsOnCell", "edgesOnCell", "indexToCellID",
                  "areaCell", "xCell", "yCell", "zCell"});
  }
  return names;
}

std::vector<double> read_axis(const NetcdfFile& file, const Variable& axis) {
  std::vector<double> values = file.read_block(axis, axis.shape());
  const double scale = file.number(axis, "scale_factor").value_or(1);
  const double offset = file.number(axis, "add_offset").value_or(0);
  for (double& value : values) value = value * scale + offset;
  return values;
}

std::vector<double> axis_values(const NetcdfFile& file, const Dimension& dimension,
                                bool& is_rotated) {
  const auto axis = file.find(dimension.name);
  const Role role =
      axis && axis->shape() == Indices{dimension.length} ? role_of(file, *axis) : Role::none;
  if (!axis || role == Role::none) return {};
  is_rotated = role == Role::rotated_longitude || role == Role::rotated_latitude;
  return read_axis(file, *axis);
}

bool counts_cells(std::span<const double> values) {
  const auto breaks_count = [](double left, double right) { return right != left + 1; };
  return (values[0] == 0 || values[0] == 1) &&
         std::ranges::adjacent_find(values, breaks_count) == values.end();
}

Angles::Angles(const NetcdfFile& file, Variable stored, bool is_latitude)
    : variable(std::move(stored)),
      is_latitude(is_latitude),
      in_radians(units_of(file, variable).starts_with("rad")) {}

Angles Angles::bounds(const NetcdfFile& file, Variable sides) const {
  Angles other(file, std::move(sides), is_latitude);
  if (units_of(file, other.variable).empty()) other.in_radians = in_radians;
  return other;
}

std::vector<double> Angles::read(const NetcdfFile& file, std::size_t rank) const {
  Indices count = variable.shape();
  std::fill(count.begin(), count.end() - static_cast<int>(std::min(count.size(), rank)), 1);
  std::vector<double> values = file.read_block(variable, count);
  std::vector<double> markers = file.numbers(variable, "_FillValue");
  for (const double marker : file.numbers(variable, "missing_value")) markers.push_back(marker);
  const double scale = file.number(variable, "scale_factor").value_or(1);
  const double offset = file.number(variable, "add_offset").value_or(0);
  for (double& value : values) {
    const bool is_marker = std::ranges::any_of(markers, [&](double marker) {
      return value == marker || (variable.type == NC_FLOAT && value == static_cast<float>(marker));
    });
    value = (value * scale + offset) / (in_radians ? radians_per_degree : 1);
    if (is_marker || !(std::fabs(value) < 1e9)) value = NAN;  // As netCDF's own marker is.
    // The bounds of a row that is centred on a pole may lie beyond it.
    if (std::fabs(value) > (is_latitude ? 180 : 3600)) {
      file.fail(variable.name, " holds ", value, " degrees, which is no ",
                is_latitude ? "latitude" : "longitude");
    }
  }
  return values;
}

std::vector<LonLat> read_points(const NetcdfFile& file, const Angles& lon, const Angles& lat,
                                std::size_t rank) {
  if (lon.variable.shape() != lat.variable.shape())
    file.fail(lon.variable.name, " and ", lat.variable.name, " differ in shape");
  const std::vector<double> lons = lon.read(file, rank);
  const std::vector<double> lats = lat.read(file, rank);
  std::vector<LonLat> points(lons.size());
  for (std::size_t at = 0; at < points.size(); ++at)
    points[at] = {lons[at], std::clamp(lats[at], -90.0, 90.0)};
  return points;
}

}  // namespace xgrid
