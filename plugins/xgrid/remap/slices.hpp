// Horizontal slices of fields, and how each is to be remapped.
#pragma once

#include "search/overlaps.hpp"

namespace xgrid {

// Bits.
using Recipe = std::uint8_t;
inline constexpr Recipe first_order = 0;
inline constexpr Recipe second_order = 1;
inline constexpr Recipe monotonic = 2;
inline constexpr Recipe sums = 4;     // The weighted values are added up, not averaged.
inline constexpr Recipe largest = 8;  // Or the extreme one is taken.
inline constexpr Recipe smallest = 16;
// For Slices::target_areas: the cover is weighted by the scales, or has no effect.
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
  // Unless null, one row: a mean is multiplied by the share of this area that overlaps cover.
  const double* target_areas = nullptr;
  double* results = nullptr;
  bool has_extremes = false;

  bool needs_finish() const { return has_extremes || target_areas != nullptr; }
};

}  // namespace xgrid
