// A plugin as a tool: its positional arguments, and the lines that it prints.
#include "engine/tool.hpp"
#include "cli/commands.hpp"
#include "common/precisions.hpp"
#include "common/units.hpp"
#include "engine/workers/client.hpp"
#include "experiment/sections.hpp"
#include "views/plugin_help.hpp"
#include "views/view.hpp"

#include <cmath>

namespace assay::host {
namespace {

bool names_a_variant(const std::string& word) {
  return word == "cpu" || word == "cuda" || word.starts_with("cpu.") || word.starts_with("cuda.");
}

// Takes the variant off the front of the positional arguments. A plugin with positional parameters
// may be given a file there, even one called cpu.csv.
std::string take_variant(const PluginInfo& plugin, Names& positionals) {
  if (positionals.empty()) return {};
  const std::string word = positionals[0];
  const auto slots =
      std::count_if(plugin.parameters.begin(), plugin.parameters.end(),
                    [](const ParameterInfo& parameter) { return parameter.is(ASSAY_POSITIONAL); });
  std::error_code ignored;
  const bool is_variant = std::ssize(positionals) > slots || word == "cpu" || word == "cuda" ||
                          (names_a_variant(word) && !fs::exists(word, ignored));
  if (!is_variant) return {};
  positionals.erase(positionals.begin());
  const Node pattern = Node::argument(plugin.name, word);
  Names notices;  // One pattern selects something, or is refused.
  const Names matched = select_variants(plugin, pattern, notices);
  if (matched.size() > 1)
    pattern.at.reject("a tool runs one variant; choose from {}", join(matched));
  return matched[0];
}

Settings read_settings(const PluginInfo& plugin, ToolArguments given) {
  auto next = given.positionals.begin();
  for (const ParameterInfo& parameter : plugin.parameters) {
    if (!parameter.is(ASSAY_POSITIONAL) || next == given.positionals.end()) continue;
    if (!given.values.emplace(parameter.name, *next++).second)
      fail<UsageError>("{0} is given both by position and as --{0}", parameter.name);
  }
  if (next != given.positionals.end()) fail<UsageError>("unexpected argument '{}'", *next);
  Settings settings;
  for (const auto& [name, text] : given.values) {
    Node entry = Node::argument("--" + name, text);
    entry.name = name;
    settings.push_back(read_fixed(plugin, entry));
  }
  return settings;
}

std::string format_result(const PluginInfo& plugin, const std::string& variant,
                          const Outcome& outcome, double total_s) {
  const Measurement& measured = outcome.measurement;
  const double seconds = measured.times_s.at(0);
  std::vector<Names> rows;
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) rows.push_back({name, value});
  };
  for (const Phase& phase : measured.phases) add(phase.name, format_time(phase.times_s.at(0)));
  const NamedValues& values = measured.values;
  if (values.real("upload_s") > 0) add("upload", format_time(values.real("upload_s")));
  if (values.real("download_s") > 0) add("download", format_time(values.real("download_s")));
  add("throughput", format_rate(values.real("items_per_s") / seconds));
  add("bandwidth", format_rate(values.real("bytes_per_s") / seconds, "B"));
  add("compute", format_rate(values.real("run_operations_per_s") / seconds,
                             operation_unit(values.text("run_precision"))));
  for (std::size_t index = 0; index < plugin.metrics.size(); ++index) {
    if (std::isnan(outcome.metrics[index])) continue;
    const MetricInfo& metric = plugin.metrics[index];
    const double value = outcome.metrics[index];
    add(metric.name, metric.units == "s"     ? format_time(value)
                     : metric.units == "B/s" ? format_rate(value, "B")
                                             : fmt::format("{:.8g} {}", value, metric.units));
  }
  const std::string doubt =
      measured.is_upper_bound
          ? " at most, disturbed by " + replace_all(values.text("run_disturbed_by"), ",", ", ")
          : "";
  return fmt::format("{} {}: ok, verified, {}{}; {} in all\n{}", plugin.name, variant,
                     format_time(seconds), doubt, format_time(total_s),
                     align_columns(rows, "", "  "));
}

std::string crash_hint(const std::string& name, const Names& arguments, const Names& plugin_dirs) {
  Names words{"tool", name, "--in-process"};
  for (const std::string& folder : plugin_dirs) words.insert(words.end(), {"--plugin-dir", folder});
  append(words, arguments);
  return std::string(debug_hint) + own_command(words);
}

}  // namespace

int tool_command(Terminal& terminal, const std::string& name, const PluginInfo& plugin,
                 const Names& arguments, const Names& plugin_dirs) {
  const Stopwatch watch;
  ToolArguments given = parse_tool_arguments(plugin, arguments);
  if (given.help) {
    print(format_plugin_help(plugin));
    return 0;
  }
  const std::string asked = take_variant(plugin, given.positionals);
  const Settings settings = read_settings(plugin, given);
  if (given.in_process == nullptr) terminal.catch_interrupts();
  if (given.requires_gpu) require_gpu(terminal.context(), plugin, given.device);
  auto [variant, outcome] =
      run_tool(terminal.context(), plugin, asked, settings,
               {.gpu = given.device, .keeps_stdout = true, .in_process = given.in_process});
  // A tool's errors are mostly in the user's files, which a debugger would not help with.
  if (outcome.status == Status::crashed)
    outcome.message += crash_hint(name, arguments, plugin_dirs);
  if (outcome.status != Status::ok)
    fail("{} {}: {}: {}", plugin.name, variant, status_name(outcome.status), outcome.message);
  if (!outcome.message.empty()) notice(outcome.message);
  print(format_result(plugin, variant, outcome, watch.seconds()));
  return 0;
}

}  // namespace assay::host
