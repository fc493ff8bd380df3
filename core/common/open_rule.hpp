#pragma once

#include "common/plugin_info.hpp"

namespace assay::host {

// What a rule of `exclude` asks of values that the plugin has yet to work out for a case.
struct OpenRule {
  struct Condition {
    std::string name;
    std::vector<Value> values;  // Sorted.

    auto fields() { return std::tie(name, values); }
  };
  std::vector<Condition> conditions;

  bool matches(const PluginInfo& plugin, const std::vector<Value>& values) const {
    return std::ranges::all_of(conditions, [&](const Condition& condition) {
      const ParameterInfo* parameter = find_named(plugin.parameters, condition.name);
      return parameter != nullptr &&
             std::ranges::binary_search(condition.values,
                                        values[parameter - plugin.parameters.data()]);
    });
  }
  auto fields() { return std::tie(conditions); }
};

}  // namespace assay::host
