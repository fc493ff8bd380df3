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

  // Takes every `stride`-th overlap from `first` up to `end`.
  template <bool SecondOrder>
  ASSAY_HOST_DEVICE void add(const Weights& weights, const Rows& rows, const Slices& slices,
                             const Pass& pass, std::size_t first, std::size_t end, int stride) {
    for (std::size_t index = first; index < end; index += stride) {
      const CellIndex source = rows.source[index];
      const double area = rows.area[index];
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
      }
      slices.results[(pass.first + member) * weights.target_cells + target] =
          (present >> member & 1) != 0 ? result : +missing;
    }
  }
};

// What few jobs need, after the gather, so that it costs the others nothing. `item` counts through
// the results of all slices.
ASSAY_HOST_DEVICE inline void finish(const Weights& weights, const Rows& rows, const Slices& slices,
                                     std::size_t item) {
  const std::size_t slice = item / weights.target_cells;
  const std::size_t target = item % weights.target_cells;
  const Recipe recipe = slices.recipes[slice];
  const bool is_extreme = (recipe & (largest | smallest)) != 0;
  if (!is_extreme && (slices.target_areas == nullptr || (recipe & (sums | by_volume)) != 0)) return;
  double covered = 0;
  double extreme = missing;
  for (std::size_t index = rows.starts[target]; index < rows.starts[target + 1]; ++index) {
    const std::size_t at = slice * weights.source_cells + rows.source[index];
    const double scale = slices.scales != nullptr ? slices.scales[at] : 1;
    if (std::isnan(scale)) continue;
    covered += rows.area[index] * ((recipe & scaled_cover) != 0 ? scale : 1);
    if (!is_extreme || scale == 0) continue;
    extreme = (recipe & largest) != 0 ? std::fmax(extreme, slices.values[at])
                                      : std::fmin(extreme, slices.values[at]);
  }
  // A nest and its parent cover a place only once.
  if (!is_extreme && (recipe & scaled_cover) == 0)
    covered = lesser(covered, slices.target_areas[target]);
  slices.results[item] =
      is_extreme ? extreme : slices.results[item] * (covered / slices.target_areas[target]);
}

}  // namespace xgrid
