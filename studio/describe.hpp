#pragma once

#include "json.hpp"

namespace assay::host {

// All that the page makes its controls from. Throws UsageError if the showcase cannot be read.
Json describe_plugin(const PluginInfo& plugin);

// From the inside of a YAML mapping, as in "rows: 64, columns: 7", to texts by name. Likewise.
Json read_settings(const std::string& text, const std::string& owner);

}  // namespace assay::host
