#pragma once

#include "protocol/plugin_info.hpp"

#include <assay/abi.h>

#include <vector>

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

}  // namespace assay::host
