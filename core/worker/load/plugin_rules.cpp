#include "worker/load/plugin_table.hpp"

#include "common/errors.hpp"
#include "common/reserved.hpp"

namespace assay::host {
namespace {

void check_name(std::string_view kind, const std::string& name, bool reserved) {
  if (!is_identifier(name))
    fail("{} name '{}' must be a letter followed by letters, digits or '_'", kind, name);
  if (reserved || name.starts_with(reserved_prefix))
    fail("{} name '{}' is reserved for the host", kind, name);
}

void check_distinct(Names names) {
  std::sort(names.begin(), names.end());
  const auto repeated = std::adjacent_find(names.begin(), names.end());
  if (repeated != names.end()) fail("it declares '{}' twice", *repeated);
}

void check_parameter(const ParameterInfo& parameter) {
  const std::string& name = parameter.name;
  check_name("parameter", name,
             contains(case_column_names, name) || contains(tool_flag_names, name));
  for (const Value& value : {parameter.default_value, parameter.minimum, parameter.maximum})
    if (is_set(value) && !has_type(value, parameter.type))
      fail("the default or a limit of parameter '{}' has the wrong type", name);
  if (is_set(parameter.default_value) && !is_allowed(parameter, parameter.default_value))
    fail("the default of parameter '{}' must be {}", name, allowed_values(parameter));
  const bool is_path = parameter.is(ASSAY_INPUT_PATH | ASSAY_OUTPUT_PATH) ||
                       parameter.is(ASSAY_FOLDER | ASSAY_OUTPUT_NAME | ASSAY_INPUT_NAME);
  if (parameter.is(ASSAY_THREADS) && parameter.type != Type::integer)
    fail("parameter '{}' counts threads, so it must be an integer", name);
  if (parameter.is(ASSAY_STEPS) && parameter.type != Type::integer)
    fail("parameter '{}' counts steps, so it must be an integer", name);
  if (is_path && parameter.type != Type::text)
    fail("parameter '{}' is a path, so it must be text", name);
}

void check_variant(const PluginInfo& plugin, const VariantInfo& variant) {
  const Names parts = split(variant.name, '.');
  if (parts.size() != 2 || (parts[0] != "cpu" && parts[0] != "cuda") || !is_identifier(parts[1]))
    fail("variant name '{}' must be cpu.<idea> or cuda.<idea>", variant.name);
  if (variant.preferred && plugin.preferred(variant.device()) != &variant)
    fail("it has more than one preferred {} variant", variant.device());
  check_known(plugin, variant.name + " ignores", variant.ignored);
}

}  // namespace

void check_plugin_rules(const PluginInfo& plugin) {
  check_plugin_name(plugin.name);
  Names columns = names_of(plugin.parameters);
  for (const ParameterInfo& parameter : plugin.parameters) {
    check_parameter(parameter);
    check_known(plugin, parameter.name + " needs", parameter.needs);
  }
  for (const MetricInfo& metric : plugin.metrics) {
    check_name("metric", metric.name, contains(case_column_names, metric.name));
    columns.push_back(metric.name);
  }
  check_distinct(columns);
  for (const OutputInfo& output : plugin.outputs) check_name("output", output.name, false);
  check_distinct(names_of(plugin.outputs));
  check_distinct(names_of(plugin.variants));
  for (const VariantInfo& variant : plugin.variants) check_variant(plugin, variant);
}

void check_known(const PluginInfo& plugin, const std::string& who_does, const Names& names) {
  for (const std::string& name : names)
    if (find_named(plugin.parameters, name) == nullptr)
      fail("{} an {}", who_does, unknown_name("parameter", name, names_of(plugin.parameters)));
}

void check_plugin_name(const std::string& name) {
  check_name("plugin", name, contains(command_names, name));
}

void check_phase_name(const std::string& name) {
  check_name("phase", name, contains(sample_column_names, name));
}

}  // namespace assay::host
