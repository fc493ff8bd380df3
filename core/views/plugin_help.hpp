#pragma once

#include "protocol/plugin_info.hpp"

namespace assay::host {

// How to call the plugin as a tool, and its variants, parameters, metrics and outputs.
std::string format_plugin_help(const PluginInfo& plugin);

}  // namespace assay::host
