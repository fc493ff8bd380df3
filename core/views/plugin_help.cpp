#include "views/plugin_help.hpp"

#include "views/view.hpp"

#include <boost/algorithm/string/case_conv.hpp>

namespace assay::host {
namespace {

std::string section(const char* title, const std::vector<Names>& rows) {
  return rows.empty() ? "" : fmt::format("\n{}:\n{}", title, align_columns(rows, "", "  "));
}

// The help, then the remarks that apply on a line of their own.
void add_entry(std::vector<Names>& rows, const std::string& name, const std::string& help,
               Names remarks) {
  rows.push_back({name, help});
  std::erase(remarks, "");
  if (!remarks.empty()) rows.push_back({"", "(" + join(remarks, "; ") + ")"});
}

std::string remark(const char* label, const std::string& text) {
  return text.empty() ? "" : label + text;
}

std::string flag_of(const ParameterInfo& parameter) {
  if (parameter.type == Type::boolean) return "--" + parameter.name;
  const bool path = parameter.is(ASSAY_INPUT_PATH | ASSAY_OUTPUT_PATH);
  return fmt::format("--{} {}", parameter.name,
                     path ? "PATH" : boost::to_upper_copy(std::string(type_name(parameter.type))));
}

}  // namespace

std::string format_plugin_help(const PluginInfo& plugin) {
  std::vector<Names> variants;
  for (const VariantInfo& variant : plugin.variants) {
    const bool preferred = plugin.preferred(variant.device()) == &variant;
    add_entry(variants, variant.name, variant.help,
              {preferred ? "preferred" : "", variant.is_baseline ? "the baseline" : "",
               remark("ignores ", join(variant.ignored)),
               remark("from ",
                      variant.library == 0 ? "" : plugin.libraries[variant.library].files()[0])});
  }
  std::vector<Names> parameters;
  std::string positionals;
  for (const ParameterInfo& parameter : plugin.parameters) {
    if (parameter.is(ASSAY_POSITIONAL))
      positionals += " [" + boost::to_upper_copy(parameter.name) + "]";
    add_entry(parameters,
              plugin.libraries.back().sources.empty() ? flag_of(parameter) : parameter.name,
              parameter.help,
              {allowed_values(parameter), remark("default ", to_text(parameter.default_value)),
               remark("instead of ", parameter.alternative)});
  }
  std::vector<Names> metrics;
  for (const MetricInfo& metric : plugin.metrics) metrics.push_back({metric.name, metric.help});
  std::vector<Names> outputs;
  for (const OutputInfo& output : plugin.outputs) outputs.push_back({output.name, output.help});

  const Names& sources = plugin.libraries.back().sources;
  const std::string usage =
      sources.empty()
          ? fmt::format(
                "{} [VARIANT]{} [--PARAM VALUE]... [--seed N] [--device N] [--plugin-dir DIR]...",
                plugin.name, positionals)
          : fmt::format("{}{} [--set PARAM=VALUE]... [--variant NAME]...", shell_quoted(sources[0]),
                        positionals);
  return fmt::format("{}: {}\nFrom {}\n\nUsage: runner {}\n", plugin.name, printable(plugin.help),
                     plugin.libraries[0].files()[0], usage) +
         section("Variants", variants) + section("Parameters", parameters) +
         section("Metrics", metrics) + section("Outputs", outputs);
}

}  // namespace assay::host
