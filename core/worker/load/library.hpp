#pragma once

#include "worker/load/plugin_table.hpp"

namespace assay::host {

// Loads a plugin, and then its extensions, for the rest of the process's life: unloading one would
// pull the code from under the threads it has started. Throws with the reason.
PluginTable load_plugin(const Names& paths);

}  // namespace assay::host
