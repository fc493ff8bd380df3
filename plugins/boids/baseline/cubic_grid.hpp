// The classic uniform grid, over boids that are sorted by cell.
#pragma once

#include "cells.hpp"

namespace boids {

struct CellRange {
  std::uint32_t begin, end;
};

struct CubicGrid {
  // Cells are twice the radius wide to search 8 of them, and as wide as it to search 27. They are
  // wider where a vast scene would have far more cells than boids.
  CubicGrid(const Rules& rules, std::uint32_t boids, int searched)
      : axis(rules.scene_scale,
             std::min(2.0 * rules.scene_scale / rules.largest_radius / (searched == 8 ? 2 : 1),
                      std::clamp(4 * std::cbrt(boids), 128.0, 512.0))) {}

  std::uint32_t size() const { return index(0, 0, axis.cells); }
  ASSAY_HOST_DEVICE std::uint32_t index(int x, int y, int z) const {
    return (z * axis.cells + y) * axis.cells + x;
  }
  ASSAY_HOST_DEVICE std::uint32_t cell_of(Vec3 p) const {
    return index(axis.cell(p.x), axis.cell(p.y), axis.cell(p.z));
  }

  // Calls visit(slot) for the boids in the cells within `reach` of p.
  template <class Visit>
  ASSAY_HOST_DEVICE void search(const CellRange* ranges, Vec3 p, float reach, Visit visit) const {
    for (int z = axis.cell(p.z - reach); z <= axis.cell(p.z + reach); ++z) {
      for (int y = axis.cell(p.y - reach); y <= axis.cell(p.y + reach); ++y) {
        for (int x = axis.cell(p.x - reach); x <= axis.cell(p.x + reach); ++x) {
          const CellRange range = ranges[index(x, y, z)];
          for (std::uint32_t slot = range.begin; slot < range.end; ++slot) visit(slot);
        }
      }
    }
  }

  Axis axis;
};

}  // namespace boids
