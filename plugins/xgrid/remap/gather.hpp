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

// One pass over the rows.
struct Pass {
  Weights weights;
  Rows rows;
  Slices slices;
  std::size_t first;  // Of its slices.
  int count;
  Slope* slopes;  // A row for each of them for order 2, and otherwise null.

  ASSAY_HOST_DEVICE Recipe recipe(int member) const { return slices.recipes[first + member]; }
  // In the values and the scales.
  ASSAY_HOST_DEVICE std::size_t place(int member, CellIndex source) const {
    return (first + member) * weights.source_cells + source;
  }
  ASSAY_HOST_DEVICE double& result(int member, CellIndex target) const {
    return slices.results[(first + member) * weights.target_cells + target];
  }
};

ASSAY_HOST_DEVICE inline void find_slopes(const Pass& pass, CellIndex cell) {
  for (int member = 0; member < pass.count; ++member) {
    Slope& stored = pass.slopes[pass.place(member, cell) - pass.place(0, 0)];
    if ((pass.recipe(member) & second_order) == 0) {
      stored = {};
      continue;
    }
    const Neighbourhood around(pass.weights.stencil, pass.slices.values + pass.place(member, 0),
                               cell);
    Slope slope = around.slope();
    if ((pass.recipe(member) & monotonic) != 0) {
      const std::size_t first = pass.rows.source_starts[cell];
      slope = around.limited(slope, pass.weights.overlaps.distance + 2 * first,
                             pass.rows.source_starts[cell + 1] - first);
    }
    stored = slope;
  }
}

// The sums of one target cell in the slices of a pass. Threads may each add some of its overlaps,
// and then merge. A plain pass has neither scales nor slopes.
template <bool IsPlain>
struct Tally {
  double total[slices_per_pass] = {};
  double weight[slices_per_pass] = {};
  unsigned present = 0;  // A bit for each slice.

  ASSAY_HOST_DEVICE void add(const Pass& pass, std::size_t index) {
    const CellIndex source = pass.rows.source[index];
    const double area = pass.rows.area[index];
    double values[slices_per_pass];  // All are asked for before any is waited for.
    XGRID_UNROLL
    for (int member = 0; member < slices_per_pass; ++member)
      values[member] = member < pass.count ? pass.slices.values[pass.place(member, source)] : 0;
    XGRID_UNROLL
    for (int member = 0; member < slices_per_pass; ++member) {
      double value = values[member];
      double share = area;
      if (!IsPlain && member < pass.count) {
        const std::size_t at = pass.place(member, source);
        if (pass.slices.scales != nullptr) share *= pass.slices.scales[at];
        if (pass.slopes != nullptr) {
          const Slope slope = pass.slopes[at - pass.place(0, 0)];
          const Slope distance = pass.rows.distance[index];
          value += slope.east * distance.east + slope.north * distance.north;
        }
      }
      const bool counts = !std::isnan(value);
      total[member] += counts ? share * value : 0;
      weight[member] += counts ? share : 0;
      present |= counts ? 1U << member : 0;
    }
  }

  ASSAY_HOST_DEVICE void merge(const Tally& other) {
    XGRID_UNROLL
    for (int member = 0; member < slices_per_pass; ++member) {
      total[member] += other.total[member];
      weight[member] += other.weight[member];
    }
    present |= other.present;
  }

  ASSAY_HOST_DEVICE void store(const Pass& pass, CellIndex target) const {
    XGRID_UNROLL
    for (int member = 0; member < slices_per_pass; ++member) {
      if (member >= pass.count) break;
      double result = total[member];
      if ((pass.recipe(member) & sums) == 0)
        result = weight[member] == 0 ? 0 : result / weight[member];
      pass.result(member, target) = (present >> member & 1) != 0 ? result : +missing;
    }
  }
};

// What few jobs need, used like a Tally and after it, so that it costs the others nothing.
struct Finish {
  struct Sums {
    double covered = 0;
    double with_values = 0;
    double extreme = missing;  // Negated if it is the smallest.
  } of[slices_per_pass];

  ASSAY_HOST_DEVICE void add(const Pass& pass, std::size_t index) {
    const double area = pass.rows.area[index];
    XGRID_UNROLL
    for (int member = 0; member < slices_per_pass; ++member) {
      if (member >= pass.count) break;
      const std::size_t at = pass.place(member, pass.rows.source[index]);
      const Recipe recipe = pass.recipe(member);
      const double scale = pass.slices.scales != nullptr ? pass.slices.scales[at] : 1;
      const double value = pass.slices.values[at] * ((recipe & smallest) != 0 ? -1 : 1);
      if (std::isnan(scale)) continue;
      of[member].covered += area * ((recipe & scaled_cover) != 0 ? scale : 1);
      if (scale == 0 || std::isnan(value)) continue;
      of[member].with_values += area;
      if (!(of[member].extreme >= value)) of[member].extreme = value;
    }
  }

  ASSAY_HOST_DEVICE void merge(const Finish& other) {
    XGRID_UNROLL
    for (int member = 0; member < slices_per_pass; ++member) {
      const Sums& more = other.of[member];
      of[member] = {of[member].covered + more.covered, of[member].with_values + more.with_values,
                    std::fmax(of[member].extreme, more.extreme)};
    }
  }

  ASSAY_HOST_DEVICE void store(const Pass& pass, CellIndex target) const {
    XGRID_UNROLL
    for (int member = 0; member < slices_per_pass; ++member) {
      if (member >= pass.count) break;
      const Recipe recipe = pass.recipe(member);
      double& result = pass.result(member, target);
      if (of[member].with_values < pass.slices.least_area(target)) {
        result = missing;
      } else if ((recipe & (largest | smallest)) != 0) {
        result = (recipe & smallest) != 0 ? -of[member].extreme : of[member].extreme;
      } else if (pass.slices.scales_by_cover && (recipe & (sums | by_volume)) == 0) {
        const double share = of[member].covered / pass.slices.target_areas[target];
        // A nest and its parent cover a place only once.
        result *= (recipe & scaled_cover) != 0 ? share : lesser(share, 1.0);
      }
    }
  }
};

}  // namespace xgrid
