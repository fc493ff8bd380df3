// The times of cases that ran at different moments, and what can be said of their ratio.
#pragma once

#include "common/statistics.hpp"
#include "store/table.hpp"

namespace assay::host {

struct CaseTimes {
  Summary summary;  // NaN unless it is `ok`.
  Reals times_s;
  Reals yardsticks_s;  // One for each time, or none.
  double resolution_s = 0;
  double drift = 0;
  bool is_upper_bound = false;
};

// For each row of /cases.
std::vector<CaseTimes> times_of_cases(const Results& results);

struct TimeRatio : Summary {
  bool had_unlike_cores = false;  // They were faster for one case than for the other.
};

// With a 95% interval that allows for what changes between runs. An upper bound gives none.
TimeRatio compare_times(const CaseTimes& numerator, const CaseTimes& denominator);

}  // namespace assay::host
