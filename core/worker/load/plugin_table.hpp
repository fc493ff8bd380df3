#pragma once

#include "protocol/plugin_info.hpp"

#include <assay/abi.h>

namespace assay::host {

// A plugin's C tables, copied and checked.
struct PluginTable {
  PluginInfo info;
  assay_plugin workload{};
  std::vector<assay_variant> variants;  // In the order of info.variants.
};

// Throws, with the reason, if the host cannot use the plugin.
PluginTable read_plugin_table(const assay_plugin* raw);

// Adds what an extension declares. Throws, with the reason, if the two do not fit together.
void extend(PluginTable& plugin, const PluginTable& extension);

Value from_abi(const assay_value& value);
assay_value to_abi(const Value& value);  // Points into `value`.
std::string from_abi(const char* text);

// Python's way to load a script. It sets the table, or returns the reason why it cannot.
using LoadScript = const char* (*)(const char* path, const assay_plugin** table);

// Loads a plugin, and then its extensions, for the rest of the process's life: unloading one would
// pull the code from under the threads it has started. Throws with the reason.
PluginTable load_plugin(const Names& paths, LoadScript load_script = nullptr);

// Throws, with the reason, if a name is malformed, repeated or reserved, or if the plugin's
// declarations contradict each other.
void check_plugin_rules(const PluginInfo& plugin);

void check_plugin_name(const std::string& name);

// That these are parameters. `who_does` begins the message: "cpu.a uses".
void check_known(const PluginInfo& plugin, const std::string& who_does, const Names& names);

// Phases become columns of /samples. They are named as they occur, so are checked then.
void check_phase_name(const std::string& name);

}  // namespace assay::host
