// A plugin as a tool: one case, once, verified.
#include "cli/arguments.hpp"
#include "cli/commands.hpp"
#include "cli/one_case.hpp"
#include "common/units.hpp"
#include "experiment/expand.hpp"
#include "experiment/sections.hpp"
#include "experiment/variants.hpp"
#include "schedule/file_claims.hpp"
#include "schedule/interrupt.hpp"
#include "schedule/required_gpu.hpp"
#include "views/plugin_help.hpp"
#include "views/view.hpp"

#include <cmath>
#include <limits>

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
                    [](const ParameterInfo& parameter) { return parameter.positional; });
  std::error_code ignored;
  const bool is_variant = std::ssize(positionals) > slots || word == "cpu" || word == "cuda" ||
                          (names_a_variant(word) && !std::filesystem::exists(word, ignored));
  if (!is_variant) return {};
  positionals.erase(positionals.begin());
  const Node pattern = Node::argument(plugin.name, word);
  const Names matched = select_variants(plugin, pattern);
  if (matched.size() > 1)
    pattern.at.reject("a tool runs one variant; choose from {}", join(matched));
  return matched[0];
}

Settings read_settings(const PluginInfo& plugin, ToolArguments given) {
  auto next = given.positionals.begin();
  for (const ParameterInfo& parameter : plugin.parameters) {
    if (!parameter.positional || next == given.positionals.end()) continue;
    if (!given.values.emplace(parameter.name, *next++).second) {
      fail<UsageError>("{0} is given both by position and as --{0}", parameter.name);
    }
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

std::string default_variant(const PluginInfo& plugin, WorkerClient& worker) {
  const VariantInfo* cpu = plugin.preferred("cpu");
  const VariantInfo* cuda = plugin.preferred("cuda");
  const bool on_gpu = cpu == nullptr || (cuda != nullptr && !worker.describe_gpu().name.empty());
  return (on_gpu ? cuda : cpu)->name;
}

std::string format_result(const PluginInfo& plugin, const Case& current, const Outcome& outcome,
                          double total_s) {
  const Measurement& measured = outcome.measurement;
  const double seconds = measured.times_s.at(0);
  std::vector<Names> rows;
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) rows.push_back({name, value});
  };
  for (const Phase& phase : measured.phases) add(phase.name, format_time(phase.times_s.at(0)));
  if (measured.upload_s > 0) add("upload", format_time(measured.upload_s));
  if (measured.download_s > 0) add("download", format_time(measured.download_s));
  add("throughput", format_rate(measured.items / seconds));
  add("bandwidth", format_rate(measured.bytes / seconds, "B"));
  for (std::size_t index = 0; index < plugin.metrics.size(); ++index) {
    if (std::isnan(outcome.metrics[index])) continue;
    const MetricInfo& metric = plugin.metrics[index];
    const double value = outcome.metrics[index];
    add(metric.name, metric.units == "s"     ? format_time(value)
                     : metric.units == "B/s" ? format_rate(value, "B")
                                             : fmt::format("{:.8g} {}", value, metric.units));
  }
  const std::string doubt =
      measured.is_upper_bound ? " at most, disturbed by " + join(measured.disturbed_by) : "";
  return fmt::format("{} {}: ok, verified, {}{}; {} in all\n{}", plugin.name, current.variant,
                     format_time(seconds), doubt, format_time(total_s),
                     align_columns(rows, "", "  "));
}

std::string crash_hint(const PluginInfo& plugin, const Names& arguments, const Names& plugin_dirs) {
  Names words{"tool", plugin.name, "--in-process"};
  for (const std::string& folder : plugin_dirs) words.insert(words.end(), {"--plugin-dir", folder});
  append(words, arguments);
  return std::string(debug_hint) + own_command(words);
}

}  // namespace

int tool_command(const PluginInfo& plugin, const Names& arguments, const Names& plugin_dirs) {
  const Stopwatch watch;
  ToolArguments given = parse_tool_arguments(plugin, arguments);
  if (given.help) {
    print(format_plugin_help(plugin));
    return 0;
  }
  Experiment experiment;
  experiment.plugin = plugin;
  const std::string variant = take_variant(plugin, given.positionals);
  experiment.params = read_settings(plugin, given);
  if (!given.in_process) catch_interrupts();
  if (given.requires_gpu) require_gpu(plugin, given.device);
  FileClaims files;
  WorkerClient worker({.gpu = given.device,
                       .keeps_stdout = true,
                       .in_process = given.in_process,
                       .check_file = [&](const FileUse& use) { return files.objection_to(use); }});
  experiment.variants = {variant.empty() ? default_variant(plugin, worker) : variant};
  const Case current = expand(experiment).at(0);
  files.add(plugin, {current});

  const Measure measure{
      .timeout_s = std::numeric_limits<double>::infinity(), .cold_cache = false, .once = true};
  Outcome outcome = worker.run({plugin.paths(), current, measure, {}});
  // A tool's errors are mostly in the user's files, which a debugger would not help with.
  if (outcome.status == Status::crashed)
    outcome.message += crash_hint(plugin, arguments, plugin_dirs);
  if (outcome.status != Status::ok) {
    fail("{} {}: {}: {}", plugin.name, current.variant, status_name(outcome.status),
         outcome.message);
  }
  print(format_result(plugin, current, outcome, watch.seconds()));
  return 0;
}

}  // namespace assay::host
