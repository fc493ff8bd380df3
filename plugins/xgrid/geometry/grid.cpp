#include "geometry/grid.hpp"

#include <assay/failure.hpp>

#include <algorithm>

namespace xgrid {
namespace {

std::vector<double> equal_steps(int steps, double first, double last) {
  std::vector<double> edges(steps + 1, last);
  for (int step = 0; step < steps; ++step) edges[step] = first + step * (last - first) / steps;
  return edges;
}

}  // namespace

void Grid::add_tile(const std::string& tile_name, TilePoints points) {
  if (cells_ + std::int64_t{points.nx} * points.ny > max_cells) {
    throw assay::Error(name_, " has more than ", max_cells, " cells");
  }
  tiles_.push_back({std::ssize(lons_), std::ssize(lats_), cells_, points.nx, points.ny,
                    points.is_lat_lon, points.own_corners});
  cells_ += tiles_.back().cells();
  tile_names_.push_back(tile_name);
  lons_.insert(lons_.end(), points.lons.begin(), points.lons.end());
  lats_.insert(lats_.end(), points.lats.begin(), points.lats.end());
  centres_.push_back(std::move(points.centres));
  if (!points.is_lat_lon) require_one_pole_per_cell(tiles_.back());
}

void Grid::require_one_pole_per_cell(const Tile& tile) const {
  const GridView grid = view();
  for (int j = 0; j < tile.ny; ++j) {
    for (int i = 0; i < tile.nx; ++i) {
      const CellView cell = grid.cell(tile, i, j);
      bool north = false;
      bool south = false;
      for (int index = 0; index < cell.corners; ++index) {
        const LonLat corner = cell.corner(index);
        if (is_pole(corner)) (corner.lat > 0 ? north : south) = true;
      }
      if (north && south) {
        throw assay::Error(describe(tile.cell(i, j)),
                           " reaches both poles, which only the cells of a lat-lon grid may");
      }
    }
  }
}

void Grid::require_short_edges() const {
  const GridView grid = view();
  const auto check = [&](const Tile& tile, int i, int j) {
    const Corners corners = grid.corners(tile, i, j);
    if (std::fabs(corners.at[2].lon - corners.at[0].lon) < 180 &&
        std::fabs(corners.at[2].lat - corners.at[0].lat) < 180) {
      return;
    }
    throw assay::Error(describe(tile.cell(i, j)),
                       " spans 180 degrees or more, too much for great-circle edges");
  };
  for (const Tile& tile : tiles_) {
    if (!tile.is_lat_lon) continue;
    for (int i = 0; i < tile.nx; ++i) check(tile, i, 0);
  }
}

GridView Grid::view() const {
  return {tiles_.data(), lons_.data(), lats_.data(), static_cast<int>(tiles_.size()), cells_};
}

bool Grid::is_lat_lon() const {
  return std::ranges::all_of(tiles_, &Tile::is_lat_lon);
}

int Grid::most_corners() const {
  const int own = std::ranges::max(tiles_, {}, &Tile::own_corners).own_corners;
  return own > 0 ? own : 4;
}

std::string Grid::size_text() const {
  return std::to_string(tiles_[0].nx) +
         (is_unstructured ? "" : " x " + std::to_string(tiles_[0].ny));
}

LonLat Grid::centre(CellIndex cell) const {
  const int tile = view().place(cell).tile;
  if (!centres_[tile].empty()) return centres_[tile][cell - tiles_[tile].first_cell];
  const CellView shape = view().cell(cell);
  const auto& [a, b, c, d] = shape.first.at;
  if (shape.first.is_box) return {(a.lon + c.lon) / 2, (a.lat + c.lat) / 2};
  Vector sum = to_vector(a);
  for (int index = 1; index < shape.corners; ++index) {
    const LonLat corner = shape.corner(index);
    const LonLat before = shape.corner(index - 1);
    if (corner.lon != before.lon || corner.lat != before.lat) sum = sum + to_vector(corner);
  }
  return to_lon_lat(sum);
}

std::string Grid::describe(CellIndex cell) const {
  if (is_unstructured) return "cell " + std::to_string(cell + 1) + " of " + name_;
  const Place at = view().place(cell);
  return "cell (" + std::to_string(at.i + 1) + ", " + std::to_string(at.j + 1) + ") of " +
         (tiles_.size() > 1 ? tile_names_[at.tile] + " of " : "") + name_;
}

Grid lat_lon_grid(int nlon, int nlat, Bounds region) {
  Grid grid("the " + std::to_string(nlon) + "x" + std::to_string(nlat) + " grid");
  TilePoints points{nlon,
                    nlat,
                    true,
                    equal_steps(nlon, region.west, region.east),
                    equal_steps(nlat, region.south, region.north),
                    {}};
  if (region.south < -90 ||
      region.north > 90) {  // The rows end at the poles, and keep their centres.
    for (int j = 0; j < nlat; ++j) {
      const double lat = std::clamp((points.lats[j] + points.lats[j + 1]) / 2, -90.0, 90.0);
      for (int i = 0; i < nlon; ++i)
        points.centres.push_back({(points.lons[i] + points.lons[i + 1]) / 2, lat});
    }
    for (double& lat : points.lats) lat = std::clamp(lat, -90.0, 90.0);
  }
  grid.add_tile("tile1", std::move(points));
  grid.is_built_global =
      region.east - region.west == 360 && region.south <= -90 && region.north >= 90;
  return grid;
}

}  // namespace xgrid
