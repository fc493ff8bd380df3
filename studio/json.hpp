#pragma once

#include "protocol/plugin_info.hpp"

#include <nlohmann/json.hpp>

namespace assay::host {

using Json = nlohmann::ordered_json;

inline std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// As text, which keeps all 64 bits of an integer. Those that are not set are left out.
inline Json values_by_name(const PluginInfo& plugin, const std::vector<Value>& values) {
  Json named = Json::object();
  for (std::size_t index = 0; index < values.size(); ++index)
    if (is_set(values[index])) named[plugin.parameters.at(index).name] = to_text(values[index]);
  return named;
}

}  // namespace assay::host
