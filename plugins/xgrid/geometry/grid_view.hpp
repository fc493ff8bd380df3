// A grid as kernels see it. Cells are numbered by tile, then row, then column, from 0.
#pragma once

#include "geometry/points.hpp"

#include <cstdint>

namespace xgrid {

using CellIndex = std::uint32_t;

struct Tile {
  std::int64_t first_lon;
  std::int64_t first_lat;
  CellIndex first_cell;
  int nx;
  int ny;
  // A lat-lon tile stores nx + 1 longitudes and ny + 1 latitudes, each rising or falling
  // throughout. Any other stores both for each corner.
  bool is_lat_lon;
  // 0 if the cells share (ny + 1) x (nx + 1) corners. Otherwise each has so many of its own, and
  // one that needs fewer repeats its last.
  int own_corners;

  ASSAY_HOST_DEVICE CellIndex cells() const { return static_cast<CellIndex>(nx) * ny; }
  bool holds(CellIndex cell) const { return cell - first_cell < cells(); }
  ASSAY_HOST_DEVICE CellIndex cell(int i, int j) const {
    return first_cell + static_cast<CellIndex>(j) * nx + i;
  }
};

struct Place {
  int tile;
  int i;
  int j;
};

struct Corners {
  LonLat at[4];  // (i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)
  bool is_box;
};

// A cell as a fan of quadrilaterals about its first corner. Taken with the sign of their
// orientation, they add up to it even if it is not convex.
struct CellView {
  Corners first;
  int corners = 4;
  const double* lons = nullptr;  // Of its own corners.
  const double* lats = nullptr;
  const Vector* vectors = nullptr;  // Unless null, the four corners of each part in space.

  ASSAY_HOST_DEVICE int parts() const { return (corners - 1) / 2; }
  ASSAY_HOST_DEVICE LonLat own_corner(int index) const {
    return {lons[lesser(index, corners - 1)], lats[lesser(index, corners - 1)]};
  }
  ASSAY_HOST_DEVICE Corners part(int number) const {
    if (number == 0) return first;
    return {{first.at[0], own_corner(2 * number + 1), own_corner(2 * number + 2),
             own_corner(2 * number + 3)},
            false};
  }
  LonLat corner(int index) const { return index < 4 ? first.at[index] : own_corner(index); }
};

struct GridView {
  const Tile* tiles;
  const double* lons;
  const double* lats;
  int tile_count;
  CellIndex cells;

  ASSAY_HOST_DEVICE Place place(CellIndex cell) const {
    int tile = 0;
    while (tile + 1 < tile_count && tiles[tile + 1].first_cell <= cell) ++tile;
    const CellIndex within = cell - tiles[tile].first_cell;
    const CellIndex nx = tiles[tile].nx;
    return {tile, static_cast<int>(within % nx), static_cast<int>(within / nx)};
  }

  // Of a tile whose cells share their corners.
  ASSAY_HOST_DEVICE LonLat corner(const Tile& tile, int i, int j) const {
    if (tile.is_lat_lon) return {lons[tile.first_lon + i], lats[tile.first_lat + j]};
    const std::int64_t within = std::int64_t{j} * (tile.nx + 1) + i;
    return {lons[tile.first_lon + within], lats[tile.first_lat + within]};
  }

  ASSAY_HOST_DEVICE CellView cell(const Tile& tile, int i, int j) const {
    if (tile.own_corners == 0) {
      return {{{corner(tile, i, j), corner(tile, i + 1, j), corner(tile, i + 1, j + 1),
                corner(tile, i, j + 1)},
               tile.is_lat_lon}};
    }
    const std::int64_t within = (std::int64_t{j} * tile.nx + i) * tile.own_corners;
    CellView view{
        {}, tile.own_corners, lons + tile.first_lon + within, lats + tile.first_lat + within};
    const auto is_repeat = [&](int index) {
      return view.lons[index] == view.lons[index - 1] && view.lats[index] == view.lats[index - 1];
    };
    while (view.corners > 4 && is_repeat(view.corners - 1)) --view.corners;
    XGRID_UNROLL
    for (int index = 0; index < 4; ++index) view.first.at[index] = view.own_corner(index);
    return view;
  }

  ASSAY_HOST_DEVICE CellView cell(CellIndex index) const {
    const Place at = place(index);
    return cell(tiles[at.tile], at.i, at.j);
  }

  // The first four.
  ASSAY_HOST_DEVICE Corners corners(const Tile& tile, int i, int j) const {
    return cell(tile, i, j).first;
  }
  ASSAY_HOST_DEVICE Corners corners(CellIndex index) const { return cell(index).first; }

  // Of a lat-lon tile's cell.
  ASSAY_HOST_DEVICE Bounds box(const Tile& tile, int i, int j) const {
    const double* x = lons + tile.first_lon + i;
    const double* y = lats + tile.first_lat + j;
    return {lesser(x[0], x[1]), greater(x[0], x[1]), lesser(y[0], y[1]), greater(y[0], y[1])};
  }
};

// A corner within 1e-6 radians of a pole is at the pole, and its longitude means nothing.
ASSAY_HOST_DEVICE inline bool is_pole(LonLat point) {
  return std::fabs(point.lat) > 90 - 1e-6 / radians_per_degree;
}

}  // namespace xgrid
