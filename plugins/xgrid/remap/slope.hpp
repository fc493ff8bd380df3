// The gradient of order 2 on a cubed sphere, and its limiter.
#pragma once

#include "geometry/grid_view.hpp"

namespace xgrid {

// What gradients need of the grid. Sides are numbered west, east, south, north.
struct StencilView {
  int n = 0;
  const CellIndex* halo = nullptr;         // [tile][side][n]: the cell across that side.
  const double* seam_weights = nullptr;    // [tile][side][n + 1]: the share of the cells before.
  const double* corner_weights = nullptr;  // [cell][corner][east, north]
};

struct alignas(16) Slope {
  double east = 0;
  double north = 0;
};

// The 3 x 3 values around a cell. The one that a corner of the cube lacks is the cell's own.
class Neighbourhood {
 public:
  ASSAY_HOST_DEVICE Neighbourhood(const StencilView& stencil, const double* values, CellIndex cell)
      : stencil_(stencil), cell_(cell) {
    const int n = stencil.n;
    const CellIndex rows_before = cell / n;
    i_ = static_cast<int>(cell % n);
    j_ = static_cast<int>(rows_before % n);
    first_side_ = 4 * (rows_before / n);
    XGRID_UNROLL
    for (int index = 0; index < 9; ++index) {
      const int di = index % 3 - 1;
      const int dj = index / 3 - 1;
      const bool beside = i_ + di < 0 || i_ + di == n;
      const bool beyond = j_ + dj < 0 || j_ + dj == n;
      CellIndex other = beside && beyond ? cell : cell + dj * n + di;
      if (beside && !beyond) other = stencil.halo[(first_side_ + (di > 0 ? 1 : 0)) * n + j_ + dj];
      if (beyond && !beside) other = stencil.halo[(first_side_ + (dj > 0 ? 3 : 2)) * n + i_ + di];
      values_[index] = values[other];
    }
  }

  // Zero if any value is missing.
  ASSAY_HOST_DEVICE Slope slope() const {
    const double* weights = stencil_.corner_weights + std::size_t{8} * cell_;
    Slope slope;
    XGRID_UNROLL
    for (int corner = 0; corner < 4; ++corner) {
      const double value = at_corner(corner == 1 || corner == 2 ? 1 : 0, corner / 2);
      slope.east += weights[2 * corner] * value;
      slope.north += weights[2 * corner + 1] * value;
    }
    return std::isnan(slope.east) ? Slope{} : slope;
  }

  // Scales the slope so that its rise over the `count` distances stays within the neighbourhood's
  // maximum or else, as in fregrid, its fall within the minimum.
  ASSAY_HOST_DEVICE Slope limited(Slope slope, const double* distances, std::size_t count) const {
    double rise = 0;
    double fall = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const double change =
          slope.east * distances[2 * index] + slope.north * distances[2 * index + 1];
      rise = greater(rise, change);
      fall = lesser(fall, change);
    }
    double above = 0;
    double below = 0;
    for (const double value : values_) {
      above = greater(above, value - values_[4]);
      below = lesser(below, value - values_[4]);
    }
    const double scale = rise > above ? above / rise : (fall < below ? below / fall : 1);
    return {scale * slope.east, scale * slope.north};
  }

 private:
  ASSAY_HOST_DEVICE double at_corner(int right, int up) const {
    const int n = stencil_.n;
    const double a = values_[3 * up + right];
    const double b = values_[3 * up + right + 1];
    const double c = values_[3 * up + right + 3];
    const double d = values_[3 * up + right + 4];
    const bool on_side = i_ + right == 0 || i_ + right == n;
    const bool on_end = j_ + up == 0 || j_ + up == n;
    if (on_side && on_end) return (a + b + c + d - values_[4]) / 3;
    if (on_side) {
      const double before = stencil_.seam_weights[(first_side_ + right) * (n + 1) + j_ + up];
      return (before * (a + b) + (1 - before) * (c + d)) / 2;
    }
    if (on_end) {
      const double before = stencil_.seam_weights[(first_side_ + 2 + up) * (n + 1) + i_ + right];
      return (before * (a + c) + (1 - before) * (b + d)) / 2;
    }
    return (a + b + c + d) / 4;
  }

  StencilView stencil_;
  CellIndex cell_;
  CellIndex first_side_;
  int i_;
  int j_;
  double values_[9];
};

}  // namespace xgrid
