// Tiles whose cells lie along two axes, from what files say about them. Missing coordinates are
// NaN.
#pragma once

#include "geometry/grid.hpp"

#include <optional>

namespace xgrid {

// The cells along an axis, in degrees.
struct AxisCells {
  std::vector<double> centres;
  std::vector<double> bounds;  // Two for each, in the direction of the axis.

  // `bounds` has two for each centre, in either order. If it is empty, the edges lie halfway
  // between the centres. Columns that go round a second time get no width. Throws assay::Error.
  AxisCells(std::vector<double> centres, std::vector<double> bounds, bool is_longitude);

  int size() const { return static_cast<int>(centres.size()); }
  // One more than the cells, unless they leave gaps or overlap.
  std::optional<std::vector<double>> edges() const;
  void drop_empty_cells();

 private:
  void add_halfway_bounds(bool is_longitude);
  void close_circle();
};

// A lat-lon tile, or one of separate boxes if the cells do not join.
TilePoints rectilinear_tile(const AxisCells& columns, const AxisCells& rows);

struct RotatedPole {
  LonLat pole;             // Where the grid's north pole is.
  double true_pole_lon{};  // The grid's longitude of the true one.
};
// Moves a tile from rotated coordinates to true ones.
TilePoints unrotated(const TilePoints& tile, const RotatedPole& rotation);

// The columns and rows, if cells with these centres, and these corners if any, are boxes.
std::optional<std::pair<AxisCells, AxisCells>> as_axes(std::span<const LonLat> centres,
                                                       std::span<const LonLat> corners, int nx);

}  // namespace xgrid
