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
  // throughout. Any other stores both for each of its (ny + 1) x (nx + 1) corners.
  bool is_lat_lon;
  // For a lat-lon tile, the most degrees by which a great circle between corners leaves their
  // parallel.
  double bulge;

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

  ASSAY_HOST_DEVICE LonLat corner(const Tile& tile, int i, int j) const {
    if (tile.is_lat_lon) return {lons[tile.first_lon + i], lats[tile.first_lat + j]};
    const std::int64_t within = std::int64_t{j} * (tile.nx + 1) + i;
    return {lons[tile.first_lon + within], lats[tile.first_lat + within]};
  }

  ASSAY_HOST_DEVICE Corners corners(const Tile& tile, int i, int j) const {
    return {{corner(tile, i, j), corner(tile, i + 1, j), corner(tile, i + 1, j + 1),
             corner(tile, i, j + 1)},
            tile.is_lat_lon};
  }

  ASSAY_HOST_DEVICE Corners corners(CellIndex cell) const {
    const Place at = place(cell);
    return corners(tiles[at.tile], at.i, at.j);
  }
};

// A corner within 1e-6 radians of a pole is at the pole, and its longitude means nothing.
ASSAY_HOST_DEVICE inline bool is_pole(LonLat point) {
  return std::fabs(point.lat) > 90 - 1e-6 / radians_per_degree;
}

}  // namespace xgrid
