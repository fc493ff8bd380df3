// The tuned solvers' grid: rows along x, cut into thin cells. With the boids sorted by cell, those
// of a row that can be within reach of a point are one range of slots.
#pragma once

#include "cells.hpp"
#include "lattice.hpp"

namespace boids {

struct Box {
  Vec3 low, high;
};

struct SlotRange {
  std::uint32_t begin, end;
};

// Where the lattice wraps, they may run past the end of the table and go on at its start.
struct Cells {
  std::uint32_t first, count;
};

constexpr int rows_around = 3 * 3;

struct CellsAround {
  Cells of_row[rows_around];
};

struct Spacing {
  double row_width;
  double cell_length;
};

// How far rounding can put a boid outside its row or cell.
inline float slack_of(const Rules& rules) {
  return rules.scene_scale * 0x1p-20F;
}

// Of rows that have every neighbour within so many of a boid's own.
inline double least_width(const Rules& rules, int rows_in_reach) {
  return (reach_of(rules) + 2.0 * slack_of(rules)) * 1.0001 / rows_in_reach;
}

struct RowGrid {
  // Every cell of the cube has a number of its own, and a border of empty ones spares the searches
  // any test for walls. That takes cube_cells() numbers.
  RowGrid(const Rules& rules, Spacing spacing);
  RowGrid(const Rules& rules, Spacing spacing, Lattice wrapping);
  static double cube_cells(const Rules& rules, Spacing spacing);

  std::size_t size() const { return std::size_t{lines} * stride; }

  ASSAY_HOST_DEVICE int row_of(float coordinate) const {
    return rounded_down((coordinate - origin) * rows_per_length);
  }
  ASSAY_HOST_DEVICE std::uint32_t cell_of(Vec3 p) const {
    return lattice.cell(along(p.x), row_of(p.y), row_of(p.z));
  }

  // Whether a boid may be searched for together with the first of a group.
  ASSAY_HOST_DEVICE bool are_mates(Vec3 first, Vec3 other) const {
    return row_of(first.y) == row_of(other.y) && row_of(first.z) == row_of(other.z) &&
           std::abs(first.x - other.x) <= 3 * row_width;
  }

  // The cells of row (y, z) that can hold a neighbour of a boid in the box.
  ASSAY_HOST_DEVICE Cells within_reach(const Box& box, int y, int z) const {
    const float room = reach * reach - squared_gap(box.low.y, box.high.y, y) -
                       squared_gap(box.low.z, box.high.z, z);
    const float half_chord = root(room);
    const int first = along(box.low.x - half_chord);
    const std::uint32_t count = along(box.high.x + half_chord) + 1U - first;
    return {room > 0 ? lattice.cell(first, y, z) : 0, room > 0 ? count : 0};
  }

  // The same for one boid and the 3 x 3 rows around its own, which must be wider than the reach.
  // Lengths here are in cells along x. A row out of reach gets an empty range near the boid, so
  // that the threads of a warp still read the same cache lines.
  ASSAY_HOST_DEVICE CellsAround around(Vec3 p) const {
    const float unit = cells_per_length;
    const ThreeRows by_y = three_rows(p.y);
    const ThreeRows by_z = three_rows(p.z);
    const float x = (p.x - origin) * unit;
    CellsAround cells{};
    for (int row = 0; row < rows_around; ++row) {
      const float room =
          reach * unit * (reach * unit) - by_z.squared_gaps[row / 3] - by_y.squared_gaps[row % 3];
      const float half_chord = root(larger(room, 0));
      const int first = rounded_down(x - slack * unit - half_chord);
      const std::uint32_t count = rounded_down(x + slack * unit + 1 + half_chord) - first;
      cells.of_row[row] = {lattice.cell(first, by_y.first + row % 3, by_z.first + row / 3),
                           room > 0 ? count : 0};
    }
    return cells;
  }

  float reach;
  float slack;
  float origin;
  float row_width;
  float rows_per_length;
  float cells_per_length;
  Lattice lattice;
  // The table is scanned in lines. Unless the lattice wraps, a line is a row, and ends with an
  // empty cell. If it does, a last line follows the lattice's cells.
  std::uint32_t stride;  // A multiple of 4.
  std::uint32_t lines;

 private:
  // A boid's row and those on either side.
  struct ThreeRows {
    int first;
    float squared_gaps[3];
  };

  // Never decreases, so the cells of an interval's ends enclose all within it.
  ASSAY_HOST_DEVICE int along(float x) const {
    return rounded_down((x - origin) * cells_per_length);
  }

  ASSAY_HOST_DEVICE ThreeRows three_rows(float coordinate) const {
    const int row = row_of(coordinate);
    const float part = (coordinate - origin) * rows_per_length - static_cast<float>(row);
    const float width = row_width * cells_per_length;
    const float margin = slack * cells_per_length;
    const float below = larger(fmaf(part, width, -margin), 0);
    const float above = larger(fmaf(-part, width, width - margin), 0);
    return {row - 1, {below * below, 0, above * above}};
  }

  ASSAY_HOST_DEVICE static int rounded_down(float value) {
#ifdef __CUDA_ARCH__
    return __float2int_rd(value);
#else
    const auto whole = static_cast<int>(value);  // floorf may be a library call.
    return whole - (value < static_cast<float>(whole) ? 1 : 0);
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
    const float edge = fmaf(static_cast<float>(row), row_width, origin);
    const float gap = larger(larger(edge - high, low - edge - row_width) - slack, 0);
    return gap * gap;
  }
};

// For stepping each boid alone, with 3 x 3 rows in reach, and crowds in groups.
RowGrid grid_for_single_boids(const Rules& rules, std::uint32_t boids);

// For stepping 32 together in a scene that is dense throughout, with up to 5 x 5 rows in reach.
RowGrid grid_for_warps(const Rules& rules, std::uint32_t boids);

}  // namespace boids
