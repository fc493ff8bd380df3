#include "explain/gpu_counts.hpp"

namespace assay::host {
namespace {

constexpr const char* of_peak = ".avg.pct_of_peak_sustained_elapsed";
constexpr const char* duration_metric = "gpu__time_duration.sum";
constexpr const char* warps_metric = "smsp__warps_active.sum";
constexpr const char* busy_metric = "sm__cycles_active.avg.pct_of_peak_sustained_elapsed";
constexpr int stalls_kept = 3;

struct Direct {
  const char* column;
  const char* metric;
  double factor;
};

// Some cards have other names for the bytes.
constexpr auto direct_metrics = std::to_array<Direct>(
    {{"run_dram_read_bytes", "dram__bytes_read.sum", 1},
     {"run_dram_read_bytes", "dram__bytes_op_read.sum", 1},
     {"run_dram_written_bytes", "dram__bytes_write.sum", 1},
     {"run_dram_written_bytes", "dram__bytes_op_write.sum", 1},
     {"run_l1_hit_rate", "l1tex__t_sector_hit_rate.pct", 0.01},
     {"run_l2_hit_rate", "lts__t_sector_hit_rate.pct", 0.01},
     {"run_achieved_occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active", 0.01}});

struct Stall {
  const char* name;
  const char* in_words;
};

constexpr auto stalls =
    std::to_array<Stall>({{"long_scoreboard", "loads from memory"},
                          {"short_scoreboard", "shared memory or special functions"},
                          {"wait", "the results of earlier instructions"},
                          {"barrier", "barriers"},
                          {"membar", "memory fences"},
                          {"lg_throttle", "room in the queue to memory"},
                          {"mio_throttle", "room in the queue to shared memory"},
                          {"tex_throttle", "room in the queue to the texture unit"},
                          {"math_pipe_throttle", "a busy arithmetic unit"},
                          {"gmma", "the tensor cores"},
                          {"no_instruction", "instructions to be fetched"},
                          {"imc_miss", "constants"},
                          {"branch_resolving", "branches"},
                          {"dispatch_stall", "the dispatcher"},
                          {"drain", "their last stores"},
                          {"sleeping", "the end of a sleep"},
                          {"not_selected", "their turn"}});

std::string metric_of(const Stall& stall) {
  return fmt::format("smsp__warps_issue_stalled_{}.sum", stall.name);
}

}  // namespace

std::string_view stall_in_words(std::string_view reason) {
  const Stall* stall = find_named(stalls, reason);
  return stall != nullptr ? stall->in_words : reason;
}

Names usual_gpu_metrics() {
  Names metrics{duration_metric, warps_metric, busy_metric};
  for (const Direct& direct : direct_metrics) metrics.emplace_back(direct.metric);
  for (const GpuUnit& unit : gpu_units) metrics.push_back(std::string(unit.metric) + of_peak);
  for (const Stall& stall : stalls) metrics.push_back(metric_of(stall));
  return metrics;
}

std::vector<NamedValue> gpu_counter_values() {
  std::vector<NamedValue> values;
  for (const Direct& direct : direct_metrics)
    if (find_named(values, direct.column) == nullptr)
      values.push_back({direct.column, direct.factor == 1 ? "B" : ""});
  values.push_back({"run_sm_use", ""});
  for (const GpuUnit& unit : gpu_units) values.push_back({unit.column, ""});
  for (int rank = 1; rank <= stalls_kept; ++rank) {
    values.push_back(text_value(fmt::format("run_stall_{}", rank)));
    values.push_back({fmt::format("run_stall_{}_share", rank), ""});
  }
  return values;
}

double seconds_counted(const Counts& counts) {
  return 1e-9 * counts.at(duration_metric);
}

void note_counts(const Counts& counts, double seconds, double most_bytes_per_s,
                 NamedValues& values) {
  const auto count = [&](std::string_view metric) {
    const auto found = counts.find(metric);
    return found != counts.end() ? found->second : not_a_number;
  };
  for (const Direct& direct : direct_metrics)
    if (counts.contains(direct.metric))
      values.set(direct.column, direct.factor * count(direct.metric));

  const auto share_of = [&](std::string_view metric) {
    return std::min(0.01 * count(metric) * seconds_counted(counts) / seconds, 1.0);
  };
  values.set("run_sm_use", share_of(busy_metric));
  for (const GpuUnit& unit : gpu_units)
    values.set(unit.column, share_of(std::string(unit.metric) + of_peak));
  // No kernel reaches the bus's own rate, and the table has the measured limit too.
  const double bytes = values.real("run_dram_read_bytes") + values.real("run_dram_written_bytes");
  if (const double share = bytes / seconds / most_bytes_per_s; !std::isnan(share))
    values.set("run_dram_use", std::min(share, 1.0));

  std::vector<std::pair<double, std::string>> ranked;
  for (const Stall& stall : stalls)
    if (const double share = count(metric_of(stall)) / count(warps_metric); share > 0)
      ranked.emplace_back(std::min(share, 1.0), stall.name);
  std::ranges::sort(ranked, std::greater());
  for (int rank = 1; rank <= stalls_kept && rank <= std::ssize(ranked); ++rank) {
    values.set(fmt::format("run_stall_{}", rank), ranked[rank - 1].second);
    values.set(fmt::format("run_stall_{}_share", rank), ranked[rank - 1].first);
  }
}

}  // namespace assay::host
