// A plugin's description, without a library behind it.
#pragma once

#include "experiment/experiment.hpp"

namespace assay::host {

inline ParameterInfo& add_parameter(PluginInfo& plugin, const char* name, Type type,
                                    const Value& initial) {
  ParameterInfo& parameter = plugin.parameters.emplace_back();
  parameter.name = name;
  parameter.type = type;
  parameter.default_value = initial;
  return parameter;
}

inline PluginInfo demo_plugin() {
  PluginInfo plugin;
  plugin.name = "demo";
  add_parameter(plugin, "keys", Type::integer, std::int64_t{1}).minimum = std::int64_t{1};
  add_parameter(plugin, "hash", Type::text, std::string("x")).choices = {"x", "linear"};
  add_parameter(plugin, "slots", Type::integer, {}).alternative = "ratio";
  add_parameter(plugin, "ratio", Type::real, 2.0).alternative = "slots";
  add_parameter(plugin, "source", Type::text, {}).flags |= ASSAY_INPUT_PATH;
  add_parameter(plugin, "image", Type::text, {}).flags |= ASSAY_OUTPUT_PATH;
  plugin.outputs = {{"table", ""}};
  plugin.variants = {{"cpu.a", "", {}}, {"cpu.b", "", {}, true}, {"cuda.a", "", {}}};
  return plugin;
}

inline FindPlugin only(const PluginInfo& plugin) {
  return [plugin](const std::string& name) {
    if (name != plugin.name) throw UsageError(unknown_name("plugin", name, {plugin.name}));
    return plugin;
  };
}

}  // namespace assay::host
