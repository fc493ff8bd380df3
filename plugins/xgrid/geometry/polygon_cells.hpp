// Tiles whose cells have their own corners. Missing coordinates are NaN.
#pragma once

#include "geometry/grid.hpp"

namespace xgrid {

inline bool is_known(LonLat point) {
  return !std::isnan(point.lon) && !std::isnan(point.lat);
}

// Four for each cell, each the mean of the four centres around it.
std::vector<LonLat> corners_between(std::span<const LonLat> centres, int nx, int ny);

// NEMO puts the cells of land that it leaves out at 0, 0 or at -1, -1.
void forget_placeholders(std::span<LonLat> centres);

// From the same number of corners for each cell, of which some may be missing or repeated. A cell
// with fewer than three shrinks to a point.
TilePoints polygon_tile(std::span<const LonLat> corners, int nx, int ny);

}  // namespace xgrid
