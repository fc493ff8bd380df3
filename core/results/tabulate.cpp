#include "results/tabulate.hpp"

#include "common/statistics.hpp"
#include "results/anonymous.hpp"
#include "results/case_times.hpp"

#include <numeric>

namespace assay::host {
namespace {

// All that one row of /cases is made from.
struct Row {
  const Case& requested;
  const Outcome& outcome;
  const Measurement& measured;
  const std::optional<Comparison>& against;
  const VariantInfo& variant;
  const std::string& input_files;
  Summary times;
};

Summary summarize_times(const Measurement& measured) {
  Summary times = widened(summarize(measured.times_s), measured.resolution_s);
  if (measured.is_upper_bound) times.ci_low = times.ci_high = not_a_number;
  return times;
}

std::vector<Row> make_rows(const PluginInfo& plugin, Records records) {
  std::vector<Row> rows;
  for (const auto& [requested, outcome, against, input_files] : records) {
    const VariantInfo& variant = *find_named(plugin.variants, requested.variant);
    rows.push_back({requested, outcome, outcome.measurement, against, variant, input_files,
                    summarize_times(outcome.measurement)});
  }
  return rows;
}

class CaseColumns {
 public:
  explicit CaseColumns(std::vector<Row> rows) : rows_(std::move(rows)) {}

  template <class Cell>
  void add(const std::string& name, const char* role, const std::string& units, Cell cell) {
    std::vector<decltype(cell(rows_[0]))> values;
    values.reserve(rows_.size());
    for (const Row& row : rows_) values.push_back(cell(row));
    table_.columns.push_back({name, role, units, std::move(values)});
  }

  template <class Cell>
  void host(const std::string& name, const std::string& units, Cell cell) {
    add(name, "host", units, cell);
  }

  Table take() { return std::move(table_); }

 private:
  std::vector<Row> rows_;
  Table table_;
};

// An integer column has no value that could stand for none.
std::string unset_integers(const PluginInfo& plugin, const Row& row) {
  Names names;
  for (std::size_t index = 0; index < plugin.parameters.size(); ++index) {
    const ParameterInfo& parameter = plugin.parameters[index];
    if (parameter.type == Type::integer && !is_set(row.outcome.parameters[index]))
      names.push_back(parameter.name);
  }
  return join(names, ",");
}

void add_identity(CaseColumns& columns, const PluginInfo& plugin, bool cold_cache) {
  columns.host("case", "", [](auto& row) { return row.requested.number; });
  columns.host("plugin", "", [&](auto&) { return plugin.name; });
  columns.host("variant", "", [](auto& row) { return row.variant.name; });
  columns.host("device", "", [](auto& row) { return row.variant.device(); });
  columns.host("seed", "", [](auto& row) { return row.requested.seed; });
  columns.host("cache", "", [&](auto&) { return std::string(cold_cache ? "cold" : "warm"); });
  columns.host("ignored", "", [](auto& row) { return join(row.variant.ignored, ","); });
  columns.host("run_chosen", "", [](auto& row) { return row.requested.chosen; });
  columns.host("run_unset", "", [&](auto& row) { return unset_integers(plugin, row); });
  columns.host("run_group", "", [](auto& row) { return row.requested.group; });
  columns.host("status", "",
               [](auto& row) { return std::string(status_name(row.outcome.status)); });
  columns.host("message", "", [](auto& row) { return without_own_paths(row.outcome.message); });
}

void add_measurements(CaseColumns& columns) {
  columns.host("samples", "", [](auto& row) { return std::ssize(row.measured.times_s); });
  columns.host("stopped_by", "", [](auto& row) { return row.measured.stopped_by; });
  columns.host("run_inputs", "", [](auto& row) { return row.measured.inputs; });
  columns.host("median_s", "s", [](auto& row) { return row.times.median; });
  columns.host("mean_s", "s", [](auto& row) { return row.times.mean; });
  columns.host("stddev_s", "s", [](auto& row) { return row.times.stddev; });
  columns.host("min_s", "s", [](auto& row) { return row.times.min; });
  columns.host("ci_low_s", "s", [](auto& row) { return row.times.ci_low; });
  columns.host("ci_high_s", "s", [](auto& row) { return row.times.ci_high; });
  columns.host("speedup", "", [](auto&) { return not_a_number; });
  columns.host("upload_s", "s", [](auto& row) { return row.measured.upload_s; });
  columns.host("download_s", "s", [](auto& row) { return row.measured.download_s; });
  columns.host("items_per_s", "1/s",
               [](auto& row) { return row.measured.items / row.times.median; });
  columns.host("bytes_per_s", "B/s",
               [](auto& row) { return row.measured.bytes / row.times.median; });
  columns.host("run_operations_per_s", "1/s",
               [](auto& row) { return row.measured.operations / row.times.median; });
  columns.host("peak_host_bytes", "B", [](auto& row) { return row.measured.peak_host_bytes; });
  columns.host("peak_device_bytes", "B", [](auto& row) { return row.measured.peak_device_bytes; });
  columns.host("machine", "",
               [](auto& row) { return static_cast<std::int64_t>(row.variant.library); });
}

void add_conditions(CaseColumns& columns) {
  columns.host("run_bandwidth_share", "", [](auto&) { return not_a_number; });
  columns.host("run_upper_bound", "",
               [](auto& row) { return std::int64_t{row.measured.is_upper_bound ? 1 : 0}; });
  columns.host("run_disturbed", "", [](auto& row) { return row.measured.disturbed; });
  columns.host("run_disturbed_by", "",
               [](auto& row) { return join(row.measured.disturbed_by, ","); });
  columns.host("run_threads", "", [](auto& row) { return row.measured.threads; });
  columns.host("run_load", "", [](auto& row) { return row.measured.load; });
  columns.host("run_resolution_s", "s", [](auto& row) { return row.measured.resolution_s; });
  columns.host("run_drift", "", [](auto& row) {
    return row.measured.times_s.empty()
               ? not_a_number
               : estimate_drift(row.variant.on_gpu(), row.times.median, row.measured.host_share,
                                row.measured.load);
  });
  columns.host("run_input_files", "", [](auto& row) { return row.input_files; });
  columns.host("run_sm_clock_hz", "Hz", [](auto& row) { return row.measured.card.sm_clock_hz; });
  columns.host("run_memory_clock_hz", "Hz",
               [](auto& row) { return row.measured.card.memory_clock_hz; });
  columns.host("run_throttled_by", "",
               [](auto& row) { return join(row.measured.card.throttled_by, ","); });
  columns.host("run_other_processes", "", [](auto& row) { return row.measured.card.processes; });
}

void add_comparison(CaseColumns& columns) {
  columns.host("run_against_status", "", [](const Row& row) {
    return std::string(row.against->status ? status_name(*row.against->status) : "");
  });
  columns.host("run_against_s", "s", [](auto& row) { return row.against->median_s; });
  columns.host("run_against_machine", "", [](auto& row) { return row.against->machine; });
  columns.host("run_ratio", "", [](auto& row) { return row.against->ratio.median; });
  columns.host("run_ratio_low", "", [](auto& row) { return row.against->ratio.ci_low; });
  columns.host("run_ratio_high", "", [](auto& row) { return row.against->ratio.ci_high; });
  columns.host("run_verdict", "",
               [](auto& row) { return std::string(verdict_name(row.against->verdict)); });
}

// Either all records have a comparison, or none has.
bool are_compared(Records records) {
  return !records.empty() && records[0].against;
}

template <class Held, class Stored = Held>
void add_parameter(CaseColumns& columns, const std::string& name, std::size_t index, Stored unset) {
  columns.add(name, "parameter", "", [&](const Row& row) {
    const Held* value = std::get_if<Held>(&row.outcome.parameters[index]);
    return value != nullptr ? Stored(*value) : unset;
  });
}

void add_plugin_columns(CaseColumns& columns, const PluginInfo& plugin) {
  for (std::size_t index = 0; index < plugin.parameters.size(); ++index) {
    const std::string& name = plugin.parameters[index].name;
    switch (plugin.parameters[index].type) {
      case Type::integer: add_parameter<std::int64_t>(columns, name, index, std::int64_t{0}); break;
      case Type::boolean: add_parameter<bool>(columns, name, index, std::int64_t{0}); break;
      case Type::real: add_parameter<double>(columns, name, index, not_a_number); break;
      default: add_parameter<std::string>(columns, name, index, std::string());
    }
  }
  for (std::size_t index = 0; index < plugin.metrics.size(); ++index) {
    const MetricInfo& metric = plugin.metrics[index];
    columns.add(metric.name, "metric", metric.units, [&](const Row& row) {
      return index < row.outcome.metrics.size() ? row.outcome.metrics[index] : not_a_number;
    });
  }
}

}  // namespace

Table tabulate_cases(const PluginInfo& plugin, Records records, bool cold_cache) {
  CaseColumns columns(make_rows(plugin, records));
  add_identity(columns, plugin, cold_cache);
  add_measurements(columns);
  add_conditions(columns);
  if (are_compared(records)) add_comparison(columns);
  add_plugin_columns(columns, plugin);
  return columns.take();
}

Table tabulate_samples(Records records) {
  Integers cases;
  Measurement all;
  Reals against_times;
  Integers rounds;
  for (const auto& [requested, outcome, against, input_files] : records) {
    all.add_samples(outcome.measurement);
    cases.resize(all.times_s.size(), requested.number);
    if (!against) continue;
    append(against_times, against->times_s);
    against_times.resize(cases.size(), not_a_number);
    append(rounds, against->rounds);
    rounds.resize(cases.size(), 0);
  }
  Integers numbers(cases.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  Table table;
  table.columns.push_back({"sample", "host", "", std::move(numbers)});
  table.columns.push_back({"case", "host", "", std::move(cases)});
  table.columns.push_back({"time_s", "host", "s", std::move(all.times_s)});
  table.columns.push_back({"run_yardstick_s", "host", "s", std::move(all.yardsticks_s)});
  if (are_compared(records)) {
    table.columns.push_back({"run_against_s", "host", "s", std::move(against_times)});
    table.columns.push_back({"run_round", "host", "", std::move(rounds)});
  }
  for (Phase& phase : all.phases) {
    phase.times_s.resize(table.rows(), not_a_number);
    table.columns.push_back({phase.name, "phase", "s", std::move(phase.times_s)});
  }
  return table;
}

}  // namespace assay::host
