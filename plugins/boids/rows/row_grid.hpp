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

constexpr int rows_around = 3 * 3;

struct RowsAround {
  SlotRange ranges[rows_around];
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
    const float half_chord = root(room);
    const std::uint32_t first = row_start(y, z) + along.cell(box.low.x - half_chord);
    const std::uint32_t last = row_start(y, z) + along.cell(box.high.x + half_chord);
    return {starts[room > 0 ? first : 0], starts[room > 0 ? last + 1 : 0]};
  }

  // The same for one boid and the 3 x 3 rows around its own, which must be wider than the reach.
  // Lengths here are in cells along x. A row out of reach gets an empty range near the boid, so
  // that the threads of a warp still read the same cache lines.
  ASSAY_HOST_DEVICE RowsAround around(const std::uint32_t* starts, Vec3 p) const {
    const float unit = along.cells_per_length;
    const ThreeRows by_y = three_rows(p.y, stride);
    const ThreeRows by_z = three_rows(p.z, stride * across.cells);
    const float x = (p.x - along.origin) * unit;
    RowsAround rows{};
    for (int row = 0; row < rows_around; ++row) {
      const float room =
          reach * unit * (reach * unit) - by_z.squared_gaps[row / 3] - by_y.squared_gaps[row % 3];
      const float half_chord = root(larger(room, 0));
      const std::uint32_t start = by_z.starts[row / 3] + by_y.starts[row % 3];
      const std::uint32_t first = whole_cells(x - slack * unit - half_chord);
      const std::uint32_t end = whole_cells(x + slack * unit + 1 + half_chord);
      rows.ranges[row] = {starts[start + first], starts[start + (room > 0 ? end : first)]};
    }
    return rows;
  }

  float reach;
  float slack;  // How far rounding can put a boid outside its row.
  Axis along;
  Axis across;
  std::uint32_t stride;  // A multiple of 4, with at least one empty cell that marks the row's end.

 private:
  // A boid's row and those on either side. One beyond a wall is its own again, out of reach.
  struct ThreeRows {
    float squared_gaps[3];
    std::uint32_t starts[3];
  };

  ASSAY_HOST_DEVICE ThreeRows three_rows(float coordinate, std::uint32_t cells_apart) const {
    const int row = across.cell(coordinate);
    const float part =
        (coordinate - across.origin) * across.cells_per_length - static_cast<float>(row);
    const float width = across.width * along.cells_per_length;
    const float margin = slack * along.cells_per_length;
    const float below = larger(fmaf(part, width, -margin), 0);
    const float above = larger(fmaf(-part, width, width - margin), 0);
    const bool first = row == 0;
    const bool last = row + 1 == across.cells;
    const std::uint32_t start = row * cells_apart;
    return {{first ? INFINITY : below * below, 0, last ? INFINITY : above * above},
            {first ? start : start - cells_apart, start, last ? start : start + cells_apart}};
  }

  ASSAY_HOST_DEVICE std::uint32_t whole_cells(float x) const {
#ifdef __CUDA_ARCH__
    return min(__float2uint_rz(x), along.cells);  // It saturates at 0.
#else
    return static_cast<std::uint32_t>(std::clamp(x, 0.0F, static_cast<float>(along.cells)));
#endif
  }

  // Of no use if the square is negative.
  ASSAY_HOST_DEVICE static float root(float square) {
#ifdef __CUDA_ARCH__
    float result;  // The approximation is far closer than the margin in `reach`.
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(square));
    return result;
#else
    return std::sqrt(std::max(square, 0.0F));
#endif
  }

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

// Whole rows, few enough that the places where they are being filled stay in L2.
inline RowGrid coarser_grid(const Rules& rules, const RowGrid& fine) {
  return {rules, std::min(64.0, 1.0 * fine.across.cells), 1, 2};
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
