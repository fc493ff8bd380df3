#pragma once

#include "protocol/plugin_info.hpp"

namespace assay::host {

// Throws, with the reason, if a name is malformed, repeated or reserved, or if the plugin's
// declarations contradict each other.
void check_plugin_rules(const PluginInfo& plugin);

void check_plugin_name(const std::string& name);

// That these are parameters. `who_does` begins the message: "cpu.a uses".
void check_known(const PluginInfo& plugin, const std::string& who_does, const Names& names);

// Phases become columns of /samples. They are named as they occur, so are checked then.
void check_phase_name(const std::string& name);

}  // namespace assay::host
