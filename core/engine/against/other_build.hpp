// The build that --against compares with.
#pragma once

#include "engine/plan/options.hpp"
#include "engine/workers/process.hpp"

namespace assay::host {

struct OtherBuild {
  PluginInfo plugin;
  bool has_own_workload = false;  // Otherwise the folder has only extensions, and borrows ours.
  Environment environment;        // For its workers, so that it runs the libraries in its folder.
};

// The build of `ours` that --against names, with notices of the parameters on which they differ.
// Throws UsageError if there is none, or it would run our code.
OtherBuild find_other_build(const Context& context, const PluginInfo& ours,
                            const RunOptions& options);

// The same case, for that build. It saves and writes nothing.
RunCase translate(const RunCase& request, const PluginInfo& ours, const PluginInfo& theirs);

// Those that the experiment would run in the other build, and this one lacks.
Names lost_variants(const Experiment& experiment, const PluginInfo& other);

}  // namespace assay::host
