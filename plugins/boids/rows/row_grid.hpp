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
  // At most `rows` rows along y and along z, of `cells` cells each. There are fewer rows if the
  // reach would otherwise span more than `rows_in_reach` of them.
  RowGrid(const Rules& rules, double rows, double cells, int rows_in_reach)
      : reach(reach_of(rules)),
        slack(rules.scene_scale * 0x1p-20F),
        along(rules.scene_scale, cells),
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

// For a solver that steps each boid alone, and searches 3 x 3 rows.
inline RowGrid grid_for_single_boids(const Rules& rules, std::uint32_t boids,
                                     double cells_per_boid = 1.5) {
  const double rows = RowGrid(rules, std::cbrt(4.0 * boids), 1, 1).rows();
  const double finest = 16.0 * rules.scene_scale / rules.largest_radius;
  return {rules, std::sqrt(rows), std::min(cells_per_boid * boids / rows, finest), 1};
}

// For one that steps `group` consecutive boids of a row together, and searches up to 5 x 5 rows.
// The group's box is then about a cube, which has the fewest boids within reach.
inline RowGrid grid_for_groups(const Rules& rules, std::uint32_t boids, int group,
                               double cells_per_group = 8) {
  const double rows = RowGrid(rules, std::cbrt(1.0 * boids / group), 1, 2).rows();
  const double finest = 32.0 * rules.scene_scale / rules.largest_radius;
  return {rules, std::sqrt(rows), std::min(cells_per_group * boids / group / rows, finest), 2};
}

}  // namespace boids
