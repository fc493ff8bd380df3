// What an experiment may ask probes for, and what they find beside named values.
#pragma once

#include "protocol/named_values.hpp"

namespace assay::host {

inline Names probe_names() {
  return {"kernels", "counters", "energy"};
}

// What any probed case has, whichever probes looked at it.
inline std::vector<NamedValue> values_in_words() {
  return {text_value("run_bound"), text_value("run_explanation"), text_value("run_missing")};
}

// Counters that an experiment names. CUPTI's have two underscores after their unit.
inline bool is_gpu_counter(std::string_view name) {
  return name.find("__") != std::string_view::npos;
}
std::string counter_column(std::string name);

// As perf_event_open takes it.
struct PerfEvent {
  std::uint32_t type = 0;
  std::uint64_t config = 0;
};
// By the names of `perf list`, or a raw code such as r01c2. Throws, with the nearest name.
PerfEvent perf_event_named(const std::string& name);

// What probes set their findings against.
struct Timed {
  double median_s = not_a_number;
  NamedValues values;
  double most_bytes_per_s = not_a_number;
  double most_operations_per_s = not_a_number;
  double most_bytes_per_s_of_a_core = not_a_number;
  double cache_bytes = 0;  // So much data may have stayed in a cache between runs.
  // Of a case that is measured in several rounds, from those before the last.
  std::vector<double> earlier_times_s = {};
  bool was_upper_bound = false;
};

// One piece of a run's work on the GPU, which becomes a row of /kernels.
struct Activity {
  struct Shape {
    std::int64_t grid_x = 0, grid_y = 0, grid_z = 0;
    std::int64_t block_x = 0, block_y = 0, block_z = 0;
    std::int64_t registers = 0;
    std::int64_t shared_bytes = 0;
    std::int64_t local_bytes = 0;
    double occupancy = not_a_number;
  };

  std::string kind;  // kernel, upload, download, copy or fill
  std::string name;
  std::string signature;
  std::int64_t stream = 0;
  double start_s = 0;
  double time_s = 0;
  double gap_s = 0;  // For which the GPU had been idle.
  std::int64_t bytes = 0;
  Shape shape;
  NamedValues counters;

  bool is_kernel() const { return kind == "kernel"; }
};

}  // namespace assay::host
