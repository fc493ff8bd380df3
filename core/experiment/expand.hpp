#pragma once

#include "experiment/exclude.hpp"

namespace assay::host {

// The cases in running order: `cases` entries change slowest, then the axes as written, and the
// variant fastest. Never empty. Throws UsageError.
std::vector<Case> expand(const Experiment& experiment, const Resolver& resolve = {});

}  // namespace assay::host
