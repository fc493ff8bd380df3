#pragma once

#include "common/statistics.hpp"
#include "results/table.hpp"

namespace assay::host {

// For each row of /cases, the statistics of its samples; NaN unless it is `ok`.
std::vector<Summary> summarize_cases(const Results& results);

}  // namespace assay::host
