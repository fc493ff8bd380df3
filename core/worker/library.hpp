#pragma once

#include "worker/plugin_table.hpp"

#include <string>

namespace assay::host {

// Loads a plugin for the rest of the process's life: unloading one would pull the code from under
// the threads it has started. Throws with the reason.
PluginTable load_plugin(const std::string& path);

}  // namespace assay::host
