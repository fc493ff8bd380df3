#pragma once

#include "worker/gpu.hpp"
#include "worker/plugin_table.hpp"
#include "worker/protocol.hpp"

#include <functional>

namespace assay::host {

// Takes one case from setup to its outcome. Whatever the plugin throws or returns becomes a status.
// `gpu` is called only for a CUDA variant, and `report` as each stage begins.
Outcome run_trial(const PluginTable& plugin, const RunCase& request,
                  const std::function<Gpu&()>& gpu, const std::function<void(Progress)>& report);

}  // namespace assay::host
