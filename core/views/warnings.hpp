// Reasons to doubt GPU times, worded alike during a sweep and under its table.
#pragma once

#include "common/text.hpp"

#include <fmt/format.h>

namespace assay::host {

// `throttled_by` has commas between the causes.
inline Names card_warnings(const std::string& throttled_by, double other_processes) {
  Names warnings;
  if (!throttled_by.empty()) {
    warnings.push_back("the GPU was throttled: " + replace_all(throttled_by, ",", ", "));
  }
  if (other_processes > 0) warnings.emplace_back("another process was using the GPU");
  return warnings;
}

// Empty if the error, as a multiple of what is allowed, is no more than 1.
inline std::string timer_warning(double error) {
  if (!(error > 1)) return {};
  return fmt::format(
      "on kernels of known duration, the GPU's timer was off by {:.2f} times the "
      "1% or 2 µs allowed",
      error);
}

}  // namespace assay::host
