#pragma once

#include "common/plugin_info.hpp"

#include <vector>

namespace assay::host {

// The plugins in `folders`, then in ASSAY_PLUGIN_PATH, then in plugins/ beside the executable.
// A library that cannot be used, or whose name is taken, costs only a notice. They are loaded in a
// worker, so that even one that crashes on loading does no harm.
std::vector<PluginInfo> find_plugins(const Names& folders);

}  // namespace assay::host
