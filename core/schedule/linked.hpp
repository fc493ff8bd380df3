// The shared libraries that a plugin links, which may hold its kernels.
#pragma once

#include "schedule/worker_process.hpp"

#include <filesystem>

namespace assay::host {

using Paths = std::vector<std::filesystem::path>;

// Those that a worker loads with these, other than the system's and the runner's.
Paths linked_libraries(const Names& plugin, const Environment& environment = {});

// Makes a worker take libraries from this folder first.
Environment searching_first(const std::string& folder);

// Adds to `environment` what the other build needs in order to run the libraries in its folder.
// Throws UsageError if both would still run one library, unless they `may_share`. `borrowed` is our
// workload, if it has none.
void keep_libraries_apart(const Names& ours, const Names& theirs, const Names& borrowed,
                          bool may_share, Environment& environment);

}  // namespace assay::host
