#pragma once

#include "experiment/node.hpp"
#include "protocol/plugin_info.hpp"

namespace assay::host {

// The variants that a name or glob selects; "cpu" or "cuda" alone is the preferred one there.
// Rejects a pattern that matches nothing, unless it asks for CUDA of a plugin built without any:
// the same experiment file must run on every build.
Names match_variants(const PluginInfo& plugin, const Node& pattern);

// What several patterns select, in their order and without repeats. Never empty.
Names select_variants(const PluginInfo& plugin, const Node& patterns, Names& notices);

}  // namespace assay::host
