#include "engine/record/tabulate.hpp"

#include "store/anonymous.hpp"

#include <numeric>

namespace assay::host {
namespace {

void add_cell(Table& row, const std::string& name, const Value& value,
              const std::string& units = "", const char* role = "host") {
  Column& column = row.columns.emplace_back(Column{name, role, units, {}});
  if (const auto* real = std::get_if<double>(&value))
    column.values = Reals{*real};
  else if (const auto* text = std::get_if<std::string>(&value))
    column.values = Texts{*text};
  else if (const auto* integer = std::get_if<std::int64_t>(&value))
    column.values = Integers{*integer};
  else
    column.values = Integers{value == Value(true) ? 1 : 0};
}

void add_identity(Table& row, const Experiment& experiment, const VariantInfo& variant,
                  const Record& record) {
  const PluginInfo& plugin = experiment.plugin;
  const Case& requested = record.requested;
  Names chosen;

  for (std::size_t index = 0; index < plugin.parameters.size(); ++index) {
    const ParameterInfo& parameter = plugin.parameters[index];
    const Value& value = requested.parameters[index];
    const bool is_output = parameter.is(ASSAY_OUTPUT_PATH | ASSAY_OUTPUT_NAME);
    const bool is_filled_in = parameter.is(ASSAY_FOLDER) && value == Value(experiment.folder());
    if (is_set(value) && value != parameter.default_value && !is_output && !is_filled_in)
      chosen.push_back(parameter.name);
  }
  add_cell(row, "case", requested.number);
  add_cell(row, "plugin", plugin.name);
  add_cell(row, "variant", variant.name);
  add_cell(row, "device", variant.device());
  add_cell(row, "seed", requested.seed);
  add_cell(row, "cache", experiment.measure.cold_cache ? "cold" : "warm");
  add_cell(row, "ignored", join(variant.ignored, ","));
  add_cell(row, "run_chosen", join(chosen, ","));

  add_cell(row, "run_group", requested.group);

  add_cell(row, "status", status_name(record.outcome.status));
  add_cell(row, "message", without_own_paths(record.outcome.message));
}

void add_measurement(Table& row, const Measurement& measured, const NamedValues& blanks) {
  Summary times = widened(summarize(measured.times_s), measured.resolution_s);
  if (measured.is_upper_bound) times.ci_low = times.ci_high = not_a_number;
  add_cell(row, "samples", std::ssize(measured.times_s));
  add_cell(row, "stopped_by", stop_reason_name(measured.stopped_by));
  add_cell(row, "median_s", times.median, "s");
  add_cell(row, "mean_s", times.mean, "s");
  add_cell(row, "stddev_s", times.stddev, "s");
  add_cell(row, "min_s", times.min, "s");
  add_cell(row, "ci_low_s", times.ci_low, "s");
  add_cell(row, "ci_high_s", times.ci_high, "s");
  add_cell(row, "speedup", not_a_number);
  for (const NamedValue& one : (measured.values.all.empty() ? blanks : measured.values).all) {
    if (!one.probe.empty()) continue;
    add_cell(row, one.name,
             one.is_rate ? Value(std::get<double>(one.value) / times.median) : one.value,
             one.units);
  }
  for (const char* share : {"run_bandwidth_share", "run_compute_share", "run_roof_share"})
    add_cell(row, share, not_a_number);
  add_cell(row, "run_upper_bound", measured.is_upper_bound);
  add_cell(row, "run_resolution_s", measured.resolution_s, "s");
}

void add_comparison(Table& row, const Comparison& against, const Integers& machines) {
  add_cell(row, "run_against_status", against.status ? status_name(*against.status) : "");
  add_cell(row, "run_against_s", against.median_s, "s");
  add_cell(row, "run_against_machine", against.library < 0 ? -1 : machines.at(against.library));
  add_cell(row, "run_ratio", against.ratio.median);
  add_cell(row, "run_ratio_low", against.ratio.ci_low);
  add_cell(row, "run_ratio_high", against.ratio.ci_high);
  add_cell(row, "run_verdict", verdict_name(against.verdict));
}

void add_plugins_own(Table& row, const PluginInfo& plugin, const Outcome& outcome) {
  Names unset;  // An integer column has no value that could stand for none.
  for (std::size_t index = 0; index < plugin.parameters.size(); ++index) {
    if (plugin.parameters[index].type == Type::integer && !is_set(outcome.parameters[index]))
      unset.push_back(plugin.parameters[index].name);
  }
  add_cell(row, "run_unset", join(unset, ","));
  for (std::size_t index = 0; index < plugin.parameters.size(); ++index) {
    const ParameterInfo& parameter = plugin.parameters[index];
    Value value = outcome.parameters[index];
    if (!is_set(value) && parameter.type == Type::real) value = not_a_number;
    if (!is_set(value) && parameter.type >= Type::text) value = "";
    add_cell(row, parameter.name, value, "", "parameter");
  }
  for (std::size_t index = 0; index < plugin.metrics.size(); ++index) {
    const MetricInfo& metric = plugin.metrics[index];
    const double value = index < outcome.metrics.size() ? outcome.metrics[index] : not_a_number;
    add_cell(row, metric.name, value, metric.units, "metric");
  }
}

Table tabulate_samples(const Record& record) {
  const Measurement& measured = record.outcome.measurement;
  const std::size_t count = measured.times_s.size();
  Integers numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  Table table{{{"sample", "host", "", numbers},
               {"case", "host", "", Integers(count, record.requested.number)}}};
  const auto add_times = [&](const std::string& name, const char* role, Reals times_s) {
    times_s.resize(count, not_a_number);
    table.columns.push_back({name, role, "s", std::move(times_s)});
  };
  add_times("time_s", "host", measured.times_s);
  add_times("run_yardstick_s", "host", measured.yardsticks_s);
  if (record.against) {
    add_times("run_against_s", "host", record.against->times_s);
    Integers rounds = record.against->rounds;
    rounds.resize(count);
    table.columns.push_back({"run_round", "host", "", std::move(rounds)});
  }
  for (const Phase& phase : measured.phases) add_times(phase.name, "phase", phase.times_s);
  return table;
}

Table tabulate_activities(const Record& record) {
  Table table;
  std::int64_t number = 0;
  for (const Activity& activity : record.outcome.measurement.activities) {
    Table row;
    add_cell(row, "kernel", number++);
    add_cell(row, "case", record.requested.number);
    add_cell(row, "kind", activity.kind);
    add_cell(row, "name", activity.name);
    add_cell(row, "signature", activity.signature);
    add_cell(row, "stream", activity.stream);
    add_cell(row, "start_s", activity.start_s, "s");
    add_cell(row, "time_s", activity.time_s, "s");
    add_cell(row, "gap_s", activity.gap_s, "s");
    add_cell(row, "bytes", activity.bytes, "B");
    const Activity::Shape& shape = activity.shape;
    add_cell(row, "grid_x", shape.grid_x);
    add_cell(row, "grid_y", shape.grid_y);
    add_cell(row, "grid_z", shape.grid_z);
    add_cell(row, "block_x", shape.block_x);
    add_cell(row, "block_y", shape.block_y);
    add_cell(row, "block_z", shape.block_z);
    add_cell(row, "registers", shape.registers);
    add_cell(row, "shared_bytes", shape.shared_bytes, "B");
    add_cell(row, "local_bytes", shape.local_bytes, "B");
    add_cell(row, "occupancy", shape.occupancy);
    for (const NamedValue& one : activity.counters.all)
      add_cell(row, one.name.substr(reserved_prefix.size()), one.value, one.units);
    append_rows(table, std::move(row));
  }
  return table;
}

}  // namespace

Table tabulate_outcome(const PluginInfo& plugin, const Outcome& outcome) {
  Table row;
  add_cell(row, "status", status_name(outcome.status));
  add_measurement(row, outcome.measurement, plugin.measured);
  add_plugins_own(row, plugin, outcome);
  return row;
}

JournalEntry tabulate(const Experiment& experiment, const Integers& machines, Record& record) {
  const PluginInfo& plugin = experiment.plugin;
  const VariantInfo& variant = *find_named(plugin.variants, record.requested.variant);
  JournalEntry entry;
  add_identity(entry.cases, experiment, variant, record);
  add_measurement(entry.cases, record.outcome.measurement, plugin.measured);
  add_cell(entry.cases, "machine", machines.at(variant.library));
  add_cell(entry.cases, "run_key", record.key);
  add_cell(entry.cases, "run_input_files", record.input_files);
  if (record.against) add_comparison(entry.cases, *record.against, machines);
  for (const NamedValue& one : record.added.all)
    add_cell(entry.cases, one.name, one.value, one.units);
  // A search is ranked by this column, even if no case has come as far as its probe.
  const NamedValue* objective = find_named(plugin.measured.all, experiment.tune.objective);
  if (objective != nullptr && !entry.cases.has(objective->name))
    add_cell(entry.cases, objective->name, objective->value, objective->units);
  add_plugins_own(entry.cases, plugin, record.outcome);
  entry.samples = tabulate_samples(record);
  entry.kernels = tabulate_activities(record);
  entry.saved = std::move(record.outcome.measurement.saved);
  return entry;
}

JournalEntry tabulate_nothing(const Experiment& experiment, bool is_compared) {
  const PluginInfo& plugin = experiment.plugin;
  Record record;
  record.requested.variant = plugin.variants.at(0).name;
  record.requested.parameters.resize(plugin.parameters.size());
  record.outcome.parameters = record.requested.parameters;
  if (is_compared) record.against.emplace();
  JournalEntry entry = tabulate(experiment, {0}, record);
  entry.cases = pick_rows(entry.cases, {});
  return entry;
}

}  // namespace assay::host
