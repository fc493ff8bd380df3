#pragma once

#include "worker/plugin_table.hpp"

namespace assay::host {

// Loads a plugin, and then its extensions, for the rest of the process's life: unloading one would
// pull the code from under the threads it has started. Throws with the reason.
PluginTable load_plugin(const Names& paths);

inline constexpr std::string_view not_a_plugin = "it is not a plugin";

// The paths of all shared libraries in this process.
Names loaded_libraries();

}  // namespace assay::host
