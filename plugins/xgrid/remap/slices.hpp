// Horizontal slices of fields, and how each is to be remapped.
#pragma once

#include "search/overlaps.hpp"

namespace xgrid {

// Bits.
using Recipe = std::uint8_t;
inline constexpr Recipe first_order = 0;
inline constexpr Recipe second_order = 1;
inline constexpr Recipe monotonic = 2;
inline constexpr Recipe sums = 4;  // The weighted values are added up, not averaged.

inline constexpr double missing = __builtin_nan("");

// Arrays have a row for each slice. A missing value is NaN, in `values` and `results` alike.
struct Slices {
  std::size_t count = 0;
  const Recipe* recipes = nullptr;
  const double* values = nullptr;
  const double* scales = nullptr;  // Unless null, multiplies the weights of each source cell.
  // Unless null, one row: a mean is multiplied by the share of this area that overlaps cover.
  const double* target_areas = nullptr;
  double* results = nullptr;
};

}  // namespace xgrid
