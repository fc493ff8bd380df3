// One unit of work, how to measure it, and what came of it.
#pragma once

#include "common/plugin_info.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <tuple>
#include <vector>

namespace assay::host {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct Case {
  std::int64_t number = 0;
  std::int64_t group = 0;  // Cases of one group differ only in their variant.
  std::string variant;
  std::int64_t seed = 1;
  std::vector<Value> parameters;  // In the plugin's order.
  std::string chosen;             // Those that were moved from their defaults, with commas.

  auto fields() { return std::tie(number, group, variant, seed, parameters, chosen); }
};

// The value of a parameter or of the seed; unset for any other name.
inline Value value_named(const PluginInfo& plugin, const Case& current, std::string_view name) {
  if (name == "seed") return current.seed;
  const ParameterInfo* parameter = find_named(plugin.parameters, name);
  return parameter == nullptr ? Value{} : current.parameters[parameter - plugin.parameters.data()];
}

struct Measure {
  std::int64_t min_samples = 6;
  std::int64_t max_samples = 1000;
  double precision = 0.01;
  double budget_s = 2;
  double timeout_s = 600;
  bool cold_cache = true;
  bool new_inputs = true;  // For each sample, if the workload can draw them.
  bool retakes = true;     // Samples that were disturbed.
  bool once = false;       // As a tool: the one verified run is also the one sample.

  auto fields() {
    return std::tie(min_samples, max_samples, precision, budget_s, timeout_s, cold_cache,
                    new_inputs, retakes, once);
  }
};

enum class Status : std::uint8_t { ok, wrong, infeasible, skipped, error, crashed, timeout };

inline constexpr std::array status_names{"ok",    "wrong",   "infeasible", "skipped",
                                         "error", "crashed", "timeout"};

inline const char* status_name(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

// `infeasible` and `skipped` are findings, not faults.
inline bool is_fault(Status status) {
  return status == Status::wrong || status >= Status::error;
}

struct Phase {
  std::string name;
  std::vector<double> times_s;  // One per sample; NaN where the phase did not occur.

  auto fields() { return std::tie(name, times_s); }
};

struct SavedArray {
  std::string name;
  std::uint32_t element = 0;  // As in the ABI.
  std::vector<std::int64_t> shape;
  std::vector<std::byte> bytes;

  auto fields() { return std::tie(name, element, shape, bytes); }
};

// The worst that was seen of a GPU; NaN or empty where it cannot be asked.
struct CardState {
  double sm_clock_hz = not_a_number;
  double memory_clock_hz = not_a_number;
  Names throttled_by;
  double processes = not_a_number;

  void keep_worst(const CardState& other) {
    sm_clock_hz = std::fmin(sm_clock_hz, other.sm_clock_hz);
    memory_clock_hz = std::fmin(memory_clock_hz, other.memory_clock_hz);
    processes = std::fmax(processes, other.processes);
    append_new(throttled_by, other.throttled_by);
  }
  auto fields() { return std::tie(sm_clock_hz, memory_clock_hz, throttled_by, processes); }
};

// Only an `ok` outcome has one; the default is what the other rows show.
struct Measurement {
  std::vector<double> times_s;
  std::vector<double> yardsticks_s;  // One for each time; NaN where it was not measured.
  std::vector<Phase> phases;
  std::string stopped_by;
  std::string inputs;  // "new" if no sample's had been seen before, and else "same".
  double upload_s = not_a_number;
  double download_s = not_a_number;
  double items = not_a_number;
  double bytes = not_a_number;
  double operations = not_a_number;
  double peak_host_bytes = not_a_number;
  double peak_device_bytes = not_a_number;
  double resolution_s = not_a_number;  // Of the clock.
  std::int64_t threads = 0;            // That took part in a run; 0 if they were not counted.
  double load = not_a_number;  // The share of the machine's cores that other programs were using.
  double host_share = not_a_number;  // Of a run, in which the host was at work.
  std::int64_t disturbed = 0;        // Samples, whether or not they are among these.
  Names disturbed_by;
  bool is_upper_bound = false;  // Too few were undisturbed, so these are not.
  CardState card;               // During sampling, and counting only processes other than ours.
  std::vector<SavedArray> saved;

  // A phase that `more` lacks is left short.
  void add_samples(const Measurement& more) {
    for (const Phase& phase : more.phases) {
      if (find_named(phases, phase.name) == nullptr) phases.push_back({phase.name, {}});
      std::vector<double>& phase_s = find_named(phases, phase.name)->times_s;
      phase_s.resize(times_s.size(), not_a_number);
      append(phase_s, phase.times_s);
    }
    append(times_s, more.times_s);
    append(yardsticks_s, more.yardsticks_s);
    yardsticks_s.resize(times_s.size(), not_a_number);
    if (more.inputs == "same") inputs = more.inputs;
    load = std::fmax(load, more.load);
    disturbed += more.disturbed;
    append_new(disturbed_by, more.disturbed_by);
    is_upper_bound |= more.is_upper_bound;
    card.keep_worst(more.card);
  }
  auto fields() {
    return std::tie(times_s, yardsticks_s, phases, stopped_by, inputs, upload_s, download_s, items,
                    bytes, operations, peak_host_bytes, peak_device_bytes, resolution_s, threads,
                    load, host_share, disturbed, disturbed_by, is_upper_bound, card, saved);
  }
};

// Comes between the cause in a failed case's message and the command that repeats the case.
inline constexpr std::string_view debug_hint = "; to debug: ";

struct Outcome {
  Status status = Status::ok;
  std::string message;
  std::vector<Value> parameters;  // The values in effect.
  std::vector<double> metrics;    // In the plugin's order; NaN or missing if never reported.
  Measurement measurement;
  Names inputs;                        // The files that the plugin says it read.
  std::int64_t samples_to_repeat = 0;  // So many reach the fault; 0 if min_samples do.

  void add_remark(const std::string& remark) { message += (message.empty() ? "" : "; ") + remark; }
  auto fields() {
    return std::tie(status, message, parameters, metrics, measurement, inputs, samples_to_repeat);
  }
};

// How long a kernel is known to take, and what the timer made of that.
struct TimerReading {
  double known_s = 0;
  double timed_s = 0;

  auto fields() { return std::tie(known_s, timed_s); }
};

struct Bandwidth {
  double bytes_per_s = not_a_number;
  bool is_lower_bound = false;  // It could not be measured undisturbed.

  auto fields() { return std::tie(bytes_per_s, is_lower_bound); }
};

// How the message of a case begins that was skipped for want of a GPU.
inline constexpr std::string_view no_gpu_message = "no GPU";

struct GpuInfo {
  std::string name;  // Empty if there is no usable GPU.
  std::string capability;
  std::int64_t memory_bytes = 0;
  std::string driver;
  double timer_zero_s = not_a_number;  // What two events read with nothing between them.
  std::vector<TimerReading> timer_readings;

  auto fields() {
    return std::tie(name, capability, memory_bytes, driver, timer_zero_s, timer_readings);
  }
};

}  // namespace assay::host
