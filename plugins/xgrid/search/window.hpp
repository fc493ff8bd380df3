// The block of a lat-lon tile in which a source cell's overlaps lie.
#pragma once

#include "geometry/edges.hpp"
#include "geometry/grid_view.hpp"

#include <span>

namespace xgrid {

// Otherwise a search needs a BoxTree.
inline bool has_windows(std::span<const Tile> target, Edges edges) {
  return target.size() == 1 && target[0].is_lat_lon && edges != Edges::great_circles;
}

struct alignas(16) Window {
  int first_column = 0;
  int columns = 0;  // They may run past the tile's last, and go on from its first.
  int first_row = 0;
  int rows = 0;

  ASSAY_HOST_DEVICE CellIndex cells() const { return static_cast<CellIndex>(columns) * rows; }

  // The k-th lowest column.
  ASSAY_HOST_DEVICE int column(int k, int nx) const {
    const int wrapped = greater(columns - (nx - first_column), 0);
    return k < wrapped ? k : first_column + (k - wrapped);
  }
};

// The edges of a lat-lon tile along one direction, negated if they fall.
class Axis {
 public:
  ASSAY_HOST_DEVICE Axis(const double* edges, int cells)
      : edges_(edges), cells_(cells), sign_(edges[cells] > edges[0] ? 1 : -1) {}

  ASSAY_HOST_DEVICE double edge(int index) const { return sign_ * edges_[index]; }
  ASSAY_HOST_DEVICE double low(double a, double b) const { return lesser(sign_ * a, sign_ * b); }
  ASSAY_HOST_DEVICE double high(double a, double b) const { return greater(sign_ * a, sign_ * b); }

  // How many edges are at or below `value`. Even steps need no search.
  ASSAY_HOST_DEVICE int edges_up_to(double value) const {
    if (value < edge(0)) return 0;
    if (value >= edge(cells_)) return cells_ + 1;
    const double share = (value - edge(0)) / (edge(cells_) - edge(0));
    int below = 0;
    int above = cells_;
    int guess = lesser(static_cast<int>(share * cells_), cells_ - 1);
    while (true) {
      if (value < edge(guess)) {
        above = guess;
      } else if (value >= edge(guess + 1)) {
        below = guess + 1;
      } else {
        return guess + 1;
      }
      guess = below + (above - below) / 2;
    }
  }

  // The cells from first_cell(low) up to, but not including, end_cell(high) meet [low, high].
  ASSAY_HOST_DEVICE int first_cell(double low) const { return greater(edges_up_to(low) - 1, 0); }
  ASSAY_HOST_DEVICE int end_cell(double high) const { return lesser(edges_up_to(high), cells_); }

 private:
  const double* edges_;
  int cells_;
  double sign_;
};

ASSAY_HOST_DEVICE inline Window lat_lon_window(const GridView& grid, const Tile& tile,
                                               const Bounds& bounds) {
  const Axis rows(grid.lats + tile.first_lat, tile.ny);
  Window window;
  window.first_row = rows.first_cell(rows.low(bounds.south, bounds.north));
  window.rows = rows.end_cell(rows.high(bounds.south, bounds.north)) - window.first_row;
  if (window.rows <= 0) return {};

  constexpr double margin = 1e-8;  // Adding turns of the circle rounds.
  const Axis columns(grid.lons + tile.first_lon, tile.nx);
  const double low = columns.low(bounds.west, bounds.east) - margin;
  const double high = columns.high(bounds.west, bounds.east) + margin;
  const double turns = 360.0 * rounded_down((low - columns.edge(0)) * (1.0 / 360));
  const int first = columns.first_cell(low - turns);
  const int direct = columns.end_cell(high - turns) - first;
  const int wrapped = columns.end_cell(high - turns - 360);
  window.columns = direct + lesser(wrapped, first);
  window.first_column = direct > 0 && window.columns < tile.nx ? first : 0;
  return window;
}

}  // namespace xgrid
