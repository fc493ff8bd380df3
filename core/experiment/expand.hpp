#pragma once

#include "experiment/experiment.hpp"

namespace assay::host {

// The cases in running order: `cases` entries change slowest, then the axes as written, and the
// variant fastest. Never empty. Throws UsageError.
std::vector<Case> expand(const Experiment& experiment);

}  // namespace assay::host
