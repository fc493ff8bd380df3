// The tuned solvers' grid: rows along x, cut into thin cells. With the boids sorted by cell, those
// of a row that can be within reach of a point are one range of slots.
#pragma once

#include "cells.hpp"

namespace boids {

struct Box {
  Vec3 low, high;
};

struct SlotRange {
  std::uint32_t begin, end;
};

struct RowGrid {
  // At most `rows` rows along y and along z, and `cells` cells along x. There are fewer if the
  // reach would otherwise span more than `rows_in_reach` rows, or 16 cells.
  RowGrid(const Rules& rules, double rows, double cells, int rows_in_reach)
      : reach(reach_of(rules)),
        slack(rules.scene_scale * 0x1p-20F),
        along(rules.scene_scale, std::min(cells, 32.0 * rules.scene_scale / reach)),
        across(rules.scene_scale,
               std::min(rows, 2.0 * rules.scene_scale / (reach + 2 * slack) * rows_in_reach)),
        stride(along.cells / 4 * 4 + 4) {}

  ASSAY_HOST_DEVICE std::uint32_t rows() const { return across.cells * across.cells; }
  std::size_t size() const { return std::size_t{rows()} * stride; }

  ASSAY_HOST_DEVICE std::uint32_t row_start(int y, int z) const {
    return static_cast<std::uint32_t>(z * across.cells + y) * stride;
  }
  ASSAY_HOST_DEVICE std::uint32_t cell_of(Vec3 p) const {
    return row_start(across.cell(p.y), across.cell(p.z)) + along.cell(p.x);
  }

  // The slots of row (y, z) that can hold a neighbour of a boid in the box. `starts` has the first
  // slot of each cell. The row may lie outside the grid.
  ASSAY_HOST_DEVICE SlotRange within_reach(const std::uint32_t* starts, const Box& box, int y,
                                           int z) const {
    const float room = reach * reach - squared_gap(box.low.y, box.high.y, y) -
                       squared_gap(box.low.z, box.high.z, z);
#ifdef __CUDA_ARCH__
    float half_chord;  // The approximation is far closer than the margin in `reach`.
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(half_chord) : "f"(room));
#else
    const float half_chord = std::sqrt(std::max(room, 0.0F));
#endif
    const std::uint32_t first = row_start(y, z) + along.cell(box.low.x - half_chord);
    const std::uint32_t last = row_start(y, z) + along.cell(box.high.x + half_chord);
    return {starts[room > 0 ? first : 0], starts[room > 0 ? last + 1 : 0]};
  }

  float reach;
  float slack;  // How far rounding can put a boid outside its row.
  Axis along;
  Axis across;
  std::uint32_t stride;  // A multiple of 4, with at least one empty cell that marks the row's end.

 private:
  ASSAY_HOST_DEVICE static float larger(float a, float b) {
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return std::max(a, b);  // fmaxf is a library call here.
#endif
  }

  ASSAY_HOST_DEVICE float squared_gap(float low, float high, int row) const {
    const float edge = fmaf(static_cast<float>(row), across.width, across.origin);
    const float gap = larger(larger(edge - high, low - edge - across.width) - slack, 0);
    return static_cast<unsigned>(row) < static_cast<unsigned>(across.cells) ? gap * gap : INFINITY;
  }
};

// For stepping each boid alone, with 3 x 3 rows in reach. It has about a cell for each boid.
inline RowGrid grid_for_single_boids(const Rules& rules, std::uint32_t boids) {
  const double side = RowGrid(rules, std::cbrt(4.0 * boids), 1, 1).across.cells;
  return {rules, side, boids / side / side, 1};
}

// For stepping 8 consecutive boids of a row together. They have the fewest others within reach if
// their box is about a cube.
inline RowGrid grid_for_simd(const Rules& rules, std::uint32_t boids) {
  const double side = RowGrid(rules, std::cbrt(boids / 8.0), 1, 2).across.cells;
  return {rules, side, boids / side / side, 2};
}

// For stepping 32 together in a dense scene, with up to 5 x 5 rows in reach. Rows just wider than
// the radius, or than half of it, are better than any others.
inline RowGrid grid_for_warps(const Rules& rules, std::uint32_t boids) {
  const auto side_with = [&](int rows_in_reach) {
    return RowGrid(rules, INFINITY, 1, rows_in_reach).across.cells;
  };
  const double side = side_with(std::cbrt(boids / 32.0) > 1.45 * side_with(1) ? 2 : 1);
  return {rules, side, boids / 2.0 / side / side, 2};
}

}  // namespace boids
