// Remapping as a gather: each target cell adds up its own overlaps, so no two threads write one
// sum.
#pragma once

#include "remap/slices.hpp"
#include "remap/slope.hpp"

namespace xgrid {

struct Weights {
  CellIndex source_cells;
  CellIndex target_cells;
  Overlaps overlaps;
  StencilView stencil;  // For order 2.
};

// The overlaps again, ordered by target cell.
struct Rows {
  std::size_t* starts;  // For each target cell, and one more.
  CellIndex* source;
  double* area;
  Slope* distance;             // For order 2,
  std::size_t* source_starts;  // as are the starts in the first order, which the limiter needs.
};

// So many slices share each reading of the weights.
inline constexpr int slices_per_pass = 4;

struct Pass {
  std::size_t first;
  int count;
  Slope* slopes;  // A row for each of its slices, for order 2.
};

ASSAY_HOST_DEVICE inline void find_slopes(const Weights& weights, const Rows& rows,
                                          const Slices& slices, const Pass& pass, CellIndex cell) {
  for (int member = 0; member < pass.count; ++member) {
    const std::size_t slice = pass.first + member;
    if ((slices.recipes[slice] & second_order) == 0) continue;
    const Neighbourhood around(weights.stencil, slices.values + slice * weights.source_cells, cell);
    Slope slope = around.slope();
    if ((slices.recipes[slice] & monotonic) != 0) {
      const std::size_t first = rows.source_starts[cell];
      slope = around.limited(slope, weights.overlaps.distance + 2 * first,
                             rows.source_starts[cell + 1] - first);
    }
    pass.slopes[static_cast<std::size_t>(member) * weights.source_cells + cell] = slope;
  }
}

// The sums of one target cell in the slices of a pass.
struct Tally {
  double total[slices_per_pass] = {};
  double weight[slices_per_pass] = {};
  unsigned present = 0;  // A bit for each slice.
  double covered = 0;

  // Takes every `stride`-th overlap from `first` up to `end`.
  template <bool SecondOrder>
  ASSAY_HOST_DEVICE void add(const Weights& weights, const Rows& rows, const Slices& slices,
                             const Pass& pass, std::size_t first, std::size_t end, int stride) {
    for (std::size_t index = first; index < end; index += stride) {
      const CellIndex source = rows.source[index];
      const double area = rows.area[index];
      covered += area;
      XGRID_UNROLL
      for (int member = 0; member < slices_per_pass; ++member) {
        if (member >= pass.count) break;
        const std::size_t at = (pass.first + member) * weights.source_cells + source;
        double value = slices.values[at];
        if (SecondOrder && (slices.recipes[pass.first + member] & second_order) != 0) {
          const Slope slope = pass.slopes[at - pass.first * weights.source_cells];
          value +=
              slope.east * rows.distance[index].east + slope.north * rows.distance[index].north;
        }
        const double share = slices.scales != nullptr ? area * slices.scales[at] : area;
        const bool counts = !std::isnan(value);
        total[member] += counts ? share * value : 0;
        weight[member] += counts ? share : 0;
        present |= counts ? 1U << member : 0;
      }
    }
  }

  ASSAY_HOST_DEVICE void store(const Weights& weights, const Slices& slices, const Pass& pass,
                               CellIndex target) const {
    XGRID_UNROLL
    for (int member = 0; member < slices_per_pass; ++member) {
      if (member >= pass.count) break;
      double result = total[member];
      if ((slices.recipes[pass.first + member] & sums) == 0) {
        result = weight[member] == 0 ? 0 : result / weight[member];
        if (slices.target_areas != nullptr) result *= covered / slices.target_areas[target];
      }
      slices.results[(pass.first + member) * weights.target_cells + target] =
          (present >> member & 1) != 0 ? result : +missing;
    }
  }
};

}  // namespace xgrid
