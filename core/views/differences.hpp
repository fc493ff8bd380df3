#pragma once

#include "results/table.hpp"

namespace assay::host {

// Reasons why two files' times may differ although the code does not, or their cases be mismatched.
Names differences_between(const Results& old_results, const Results& new_results);

}  // namespace assay::host
