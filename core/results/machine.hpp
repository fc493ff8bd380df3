#pragma once

#include "common/case.hpp"
#include "results/table.hpp"

namespace assay::host {

// The row of /machines for this machine, this runner and this build of the plugin.
Table describe_machine(const PluginInfo& plugin, const GpuInfo& gpu);

}  // namespace assay::host
