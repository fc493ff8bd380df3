// Horizontal slices of fields, and how each is to be remapped.
#pragma once

#include "search/overlaps.hpp"

#include <algorithm>

namespace xgrid {

// Bits.
using Recipe = std::uint8_t;
inline constexpr Recipe first_order = 0;
inline constexpr Recipe second_order = 1;
inline constexpr Recipe monotonic = 2;
inline constexpr Recipe sums = 4;     // The weighted values are added up, not averaged.
inline constexpr Recipe largest = 8;  // Or the extreme one is taken.
inline constexpr Recipe smallest = 16;
// For Slices::scales_by_cover: the cover is weighted by the scales, or has no effect.
inline constexpr Recipe scaled_cover = 32;
inline constexpr Recipe by_volume = 64;

inline constexpr double missing = __builtin_nan("");

// Arrays have a row for each slice. A missing value is NaN, in `values` and `results` alike.
struct Slices {
  std::size_t count = 0;
  const Recipe* recipes = nullptr;
  const double* values = nullptr;
  // Unless null, multiplies the weights of each source cell. NaN if it is to cover nothing.
  const double* scales = nullptr;
  const double* target_areas = nullptr;  // One row, if the last two members need it.
  double* results = nullptr;
  bool has_extremes = false;
  bool scales_by_cover = false;  // A mean is multiplied by the share that overlaps cover.
  double min_coverage = 0;       // A cell is missing if values cover a smaller share of it.

  bool needs_finish() const { return has_extremes || target_areas != nullptr; }
  bool any_has(std::size_t first, std::size_t number, Recipe bits) const {
    return std::any_of(recipes + first, recipes + first + number,
                       [&](Recipe recipe) { return (recipe & bits) != 0; });
  }
  // With some slack, or slivers and coordinates in single precision would make 1 too much to ask.
  ASSAY_HOST_DEVICE double least_area(CellIndex target) const {
    return min_coverage > 0 ? min_coverage * (1 - 1e-4) * target_areas[target] : 0;
  }
};

}  // namespace xgrid
