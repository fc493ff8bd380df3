#include "files/mosaic.hpp"
#include "geometry/round_cell.hpp"
#include "geometry/seams.hpp"

namespace xgrid {
namespace {

constexpr std::size_t string_length = 255;

// A point between corners is the normalised sum of the two or four around it.
class RefinedTile {
 public:
  RefinedTile(const Grid& grid, const Tile& tile) : grid_(grid.view()), tile_(tile) {}

  Vector vector(int i, int j) const {
    Vector sum{};
    for (int y = j / 2; y <= (j + 1) / 2; ++y) {
      for (int x = i / 2; x <= (i + 1) / 2; ++x) sum = sum + to_vector(grid_.corner(tile_, x, y));
    }
    return normalized(sum);
  }
  LonLat point(int i, int j) const {
    return i % 2 == 0 && j % 2 == 0 ? grid_.corner(tile_, i / 2, j / 2) : to_lon_lat(vector(i, j));
  }
  double metres(int i, int j, int di, int dj) const {
    return earth_radius_m * arc_length(vector(i, j), vector(i + di, j + dj));
  }
  double area(int i, int j) const {
    const Quad<Vector> cell{
        {vector(i, j), vector(i + 1, j), vector(i + 1, j + 1), vector(i, j + 1)}};
    return m2_per_steradian * round_area(cell);
  }

 private:
  GridView grid_;
  Tile tile_;
};

template <class Value>
void fill(NetcdfWriter& file, const Variable& variable, Value value_at) {
  const Indices shape = variable.shape();
  std::vector<double> values;
  for (std::size_t j = 0; j < shape[0]; ++j) {
    for (std::size_t i = 0; i < shape[1]; ++i) values.push_back(value_at(i, j));
  }
  file.write(variable, values);
}

void write_tile(const Grid& cube, int number, NetcdfWriter file) {
  const Tile& tile = cube.tiles()[number];
  const Dimension string = file.add_dimension("string", string_length);
  const Dimension nx = file.add_dimension("nx", 2 * tile.nx);
  const Dimension ny = file.add_dimension("ny", 2 * tile.ny);
  const Dimension nxp = file.add_dimension("nxp", nx.length + 1);
  const Dimension nyp = file.add_dimension("nyp", ny.length + 1);
  const Variable name = file.add_variable("tile", NC_CHAR, {string},
                                          {{"standard_name", "grid_tile_spec"},
                                           {"geometry", "spherical"},
                                           {"north_pole", "0.0 90.0"},
                                           {"projection", "cube_gnomonic"},
                                           {"discretization", "logically_rectangular"},
                                           {"conformal", "FALSE"}});
  const auto add = [&](const char* variable, const Dimension& rows, const Dimension& columns,
                       const char* standard_name, const char* units) {
    const Variable added = file.add_variable(variable, NC_DOUBLE, {rows, columns},
                                             {{"standard_name", standard_name}, {"units", units}});
    file.compress(added, added.shape());
    return added;
  };
  const Variable x = add("x", nyp, nxp, "geographic_longitude", "degree_east");
  const Variable y = add("y", nyp, nxp, "geographic_latitude", "degree_north");
  const Variable dx = add("dx", nyp, nx, "grid_edge_x_distance", "meters");
  const Variable dy = add("dy", ny, nxp, "grid_edge_y_distance", "meters");
  const Variable area = add("area", ny, nx, "grid_cell_area", "m2");
  const Variable arcs =
      file.add_variable("arcx", NC_CHAR, {string},
                        {{"standard_name", "grid_edge_x_arc_type"}, {"north_pole", "0.0 90.0"}});
  file.set_text({}, "grid_version", "0.2");
  if (cube.asks_for_great_circles) file.set_text({}, "great_circle_algorithm", "TRUE");
  file.end_definitions();

  const RefinedTile points(cube, tile);
  file.write_rows(name, {cube.tile_names()[number]});
  file.write_rows(arcs, {"small_circle"});
  fill(file, x, [&](int i, int j) { return points.point(i, j).lon; });
  fill(file, y, [&](int i, int j) { return points.point(i, j).lat; });
  fill(file, dx, [&](int i, int j) { return points.metres(i, j, 1, 0); });
  fill(file, dy, [&](int i, int j) { return points.metres(i, j, 0, 1); });
  fill(file, area, [&](int i, int j) { return points.area(i, j); });
  file.close();
}

// As "is:ie,js:je", in supergrid cells from 1.
std::string side_range(Side side, bool reversed, int cells) {
  const auto [is, js] = along_side(side, reversed ? cells - 1 : 0, cells - 1);
  const auto [ie, je] = along_side(side, reversed ? 0 : cells - 1, cells - 1);
  return std::to_string(is + 1) + ":" + std::to_string(ie + 1) + "," + std::to_string(js + 1) +
         ":" + std::to_string(je + 1);
}

struct Contacts {
  std::vector<std::string> names;
  std::vector<std::string> ranges;
};

Contacts list_contacts(const Grid& cube, const std::string& mosaic) {
  const auto seams = find_cube_seams(cube);
  if (!seams) throw assay::Error("the faces of ", cube.name(), " do not join up");
  const int cells = 2 * cube.tiles()[0].nx;
  const auto full_name = [&](int tile) { return mosaic + ":" + cube.tile_names()[tile]; };
  Contacts contacts;
  for (int tile = 0; tile < 6; ++tile) {
    for (int other = tile + 1; other < 6; ++other) {
      for (const Side side : all_sides) {
        const Seam seam = (*seams)[tile][side];
        if (seam.tile != other) continue;
        contacts.names.push_back(full_name(tile) + "::" + full_name(other));
        contacts.ranges.push_back(side_range(side, false, cells) +
                                  "::" + side_range(seam.side, seam.reversed, cells));
      }
    }
  }
  return contacts;
}

}  // namespace

void claim_cube_mosaic(const Grid& cube, const Path& name, FileBatch& files) {
  for (const Path& path : tile_paths(name, cube)) files.claim(path);
  files.claim(stem_of(name) + ending_of(name));
}

void write_cube_mosaic(const Grid& cube, const Path& name, const Storage& storage,
                       FileBatch& files) {
  std::vector<std::string> file_names;
  for (const Path& path : tile_paths(name, cube)) {
    write_tile(cube, static_cast<int>(file_names.size()), files.create(path, storage));
    file_names.push_back(path.filename().string());
  }
  const std::string mosaic_name = stem_of(name.filename());
  const Contacts contacts = list_contacts(cube, mosaic_name);

  NetcdfWriter file = files.create(stem_of(name) + ending_of(name), storage);
  const Dimension tiles = file.add_dimension("ntiles", file_names.size());
  const Dimension joins = file.add_dimension("ncontact", contacts.names.size());
  const Dimension string = file.add_dimension("string", string_length);
  const std::vector<std::pair<Variable, std::vector<std::string>>> contents{
      {file.add_variable("mosaic", NC_CHAR, {string},
                         {{"standard_name", "grid_mosaic_spec"},
                          {"children", "gridtiles"},
                          {"contact_regions", "contacts"},
                          {"grid_descriptor", ""}}),
       {mosaic_name}},
      {file.add_variable("gridlocation", NC_CHAR, {string},
                         {{"standard_name", "grid_file_location"}}),
       {"./"}},
      {file.add_variable("gridfiles", NC_CHAR, {tiles, string}), file_names},
      {file.add_variable("gridtiles", NC_CHAR, {tiles, string}),
       {cube.tile_names().begin(), cube.tile_names().end()}},
      {file.add_variable("contacts", NC_CHAR, {joins, string},
                         {{"standard_name", "grid_contact_spec"},
                          {"contact_type", "boundary"},
                          {"alignment", "true"},
                          {"contact_index", "contact_index"},
                          {"orientation", "orient"}}),
       contacts.names},
      {file.add_variable("contact_index", NC_CHAR, {joins, string},
                         {{"standard_name", "starting_ending_point_index_of_contact"}}),
       contacts.ranges}};
  file.set_text({}, "grid_version", "0.2");
  file.end_definitions();
  for (const auto& [variable, rows] : contents) file.write_rows(variable, rows);
  file.close();
}

}  // namespace xgrid
