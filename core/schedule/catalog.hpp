#pragma once

#include "common/plugin_info.hpp"
#include "schedule/worker_process.hpp"

#include <vector>

namespace assay::host {

// The plugins in `folders`, then in ASSAY_PLUGIN_PATH, then those that came with the runner; each
// with what other libraries there add to it. A library that cannot be used, or whose name is taken,
// costs only a notice. They are loaded in a worker, so that even one that crashes does no harm.
// `ignored` gets their paths.
std::vector<PluginInfo> find_plugins(const Names& folders, Names* ignored = nullptr);

// Throws UsageError if there is none of that name.
const PluginInfo& plugin_named(const std::vector<PluginInfo>& plugins, const std::string& name);

struct OtherBuild {
  PluginInfo plugin;
  bool has_own_workload = false;  // Otherwise the folder has only extensions, and borrows ours.
  Environment environment;        // For its workers, so that it runs the libraries in its folder.
};

// The build of `ours` that is in this folder. Throws UsageError if there is none, or it would run
// our code.
OtherBuild find_other_build(const PluginInfo& ours, const std::string& folder,
                            bool may_share_libraries);

}  // namespace assay::host
