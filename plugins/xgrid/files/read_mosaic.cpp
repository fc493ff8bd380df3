#include "files/mosaic.hpp"
#include "geometry/seams.hpp"

#include <algorithm>
#include <set>

namespace xgrid {
namespace {

struct Supergrid {
  std::size_t columns;
  std::size_t rows;
  std::vector<double> x;
  std::vector<double> y;

  LonLat at(std::size_t i, std::size_t j) const { return {x[j * columns + i], y[j * columns + i]}; }
};

Supergrid read_supergrid(const NetcdfFile& file) {
  const Variable x = file.variable("x");
  const Variable y = file.variable("y");
  const Indices shape = x.shape();
  if (shape.size() != 2 || y.shape() != shape) file.fail("x and y are not 2-D arrays of one shape");
  const auto [rows, columns] = std::pair(shape[0], shape[1]);
  if (rows < 3 || columns < 3 || rows % 2 == 0 || columns % 2 == 0) {
    file.fail("a supergrid has an even number of cells each way, but x has ", columns, " by ", rows,
              " points");
  }
  if (columns / 2 > max_cells / (rows / 2)) file.fail("it has over ", max_cells, " cells");
  Supergrid points{columns, rows, std::vector(rows * columns, 0.0),
                   std::vector(rows * columns, 0.0)};
  file.read(x, {0, 0}, shape, points.x.data());
  file.read(y, {0, 0}, shape, points.y.data());
  for (std::size_t index = 0; index < points.x.size(); ++index) {
    // The outer edge of a row that is centred on a pole lies beyond it, all along.
    const std::size_t row = index / columns;
    const bool is_outer_edge =
        (row == 0 || row == rows - 1) && points.y[index] == points.y[row * columns];
    if (std::fabs(points.x[index]) <= 3600 &&
        std::fabs(points.y[index]) <= (is_outer_edge ? 180 : 90.00001))
      continue;
    file.fail("point [", index / columns, "][", index % columns, "] is at longitude ",
              points.x[index], " and latitude ", points.y[index]);
  }
  for (double& lat : points.y) lat = std::clamp(lat, -90.0, 90.0);  // Floats overshoot too.
  return points;
}

bool keeps_direction(const std::vector<double>& edges) {
  return std::adjacent_find(edges.begin(), edges.end(), std::greater_equal()) == edges.end() ||
         std::adjacent_find(edges.begin(), edges.end(), std::less_equal()) == edges.end();
}

// Sets the axes, if the corners lie on meridians and parallels that go round at most once.
bool find_axes(const Supergrid& points, TilePoints& tile) {
  for (std::size_t j = 0; j < points.rows; j += 2) {
    for (std::size_t i = 0; i < points.columns; i += 2) {
      const LonLat corner = points.at(i, j);
      if (corner.lon != points.at(i, 0).lon || corner.lat != points.at(0, j).lat) return false;
    }
  }
  // The midpoints tell which way a wide cell goes round.
  std::vector<double> lons{points.x[0]};
  double turns = 0;
  for (std::size_t i = 1; i < points.columns; ++i) {
    const double step = points.x[i] - points.x[i - 1];
    if (std::fabs(step) > 180) turns -= 360 * std::round(step / 360);
    if (i % 2 == 0) lons.push_back(points.x[i] + turns);
  }
  std::vector<double> lats;
  for (std::size_t j = 0; j < points.rows; j += 2) lats.push_back(points.at(0, j).lat);
  if (!keeps_direction(lons) || !keeps_direction(lats)) return false;
  if (std::fabs(lons.back() - lons.front()) > 360 + 1e-9) return false;
  tile.lons = std::move(lons);
  tile.lats = std::move(lats);
  return true;
}

TilePoints model_cells(const Supergrid& points) {
  TilePoints tile;
  tile.nx = static_cast<int>(points.columns / 2);
  tile.ny = static_cast<int>(points.rows / 2);
  tile.is_lat_lon = find_axes(points, tile);
  for (std::size_t j = 0; j < points.rows; ++j) {
    for (std::size_t i = j % 2; i < points.columns; i += 2) {
      if (j % 2 == 1) {
        tile.centres.push_back(points.at(i, j));
      } else if (!tile.is_lat_lon) {
        tile.lons.push_back(points.at(i, j).lon);
        tile.lats.push_back(points.at(i, j).lat);
      }
    }
  }
  return tile;
}

bool asks_for_great_circles(const NetcdfFile& file) {
  const std::string value = file.text({}, "great_circle_algorithm");
  if (value.empty() || value == "TRUE" || value == "FALSE") return value == "TRUE";
  file.fail("great_circle_algorithm is '", value, "', not TRUE or FALSE");
}

}  // namespace

Grid read_mosaic(const Path& path, FileBatch& files) {
  const NetcdfFile mosaic = files.open(path);
  if (!mosaic.find("gridfiles")) mosaic.fail("it is not a mosaic: it has no variable 'gridfiles'");
  const auto file_names = mosaic.read_rows(mosaic.variable("gridfiles"));
  const auto tile_names = mosaic.read_rows(mosaic.variable("gridtiles"));
  if (file_names.empty() || file_names.size() != tile_names.size()) {
    mosaic.fail("it lists ", file_names.size(), " gridfiles and ", tile_names.size(), " gridtiles");
  }
  Grid grid(path.filename().string());
  std::set<std::string> seen;
  for (std::size_t tile = 0; tile < file_names.size(); ++tile) {
    const std::string& name = tile_names[tile];  // It becomes part of file names.
    if (name.empty() || name.find('/') != std::string::npos || !seen.insert(name).second) {
      mosaic.fail("the gridtiles entry '", name, "' is empty, repeated or has a '/'");
    }
    const NetcdfFile file = files.open(path.parent_path() / file_names[tile]);
    if (asks_for_great_circles(file)) grid.asks_for_great_circles = true;
    grid.add_tile(name, model_cells(read_supergrid(file)));
  }
  if (has_cube_faces(grid) && !find_cube_seams(grid)) {
    mosaic.fail(
        "its six tiles do not join up into a cube: one is damaged, repeated or of another grid");
  }
  return grid;
}

}  // namespace xgrid
