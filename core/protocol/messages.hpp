// What runner and worker say to each other. Each request gets one reply, after any Progress
// and FileUse. The runner answers a FileUse with its objection, or with an empty message.
#pragma once

#include "protocol/case.hpp"
#include "protocol/case_files.hpp"
#include "protocol/outcome.hpp"
#include "protocol/stage.hpp"

#include <csignal>

namespace assay::host {

// The worker is this executable, run with this command and a GPU ordinal, its socket already open.
inline constexpr const char* worker_command = "run_worker";
inline constexpr int worker_socket = 3;

// Tells a keeper to end its worker. A worker that has no keeper dies of it.
inline int end_worker_signal() {
  return SIGRTMIN;
}

struct DescribePlugin {  // Answered by PluginInfo or Refusal.
  Names paths;           // A library, and then any that extend it.
  auto fields() { return std::tie(paths); }
};

struct DescribeGpu {  // Answered by GpuInfo or Refusal.
  bool checks_timer = false;
  auto fields() { return std::tie(checks_timer); }
};

// How long a kernel is known to take, and what the timer made of that.
struct TimerReading {
  double known_s = 0;
  double timed_s = 0;

  auto fields() { return std::tie(known_s, timed_s); }
};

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

struct ListLibraries {  // Answered by the paths of all that are loaded with these, or Refusal.
  Names paths;
  auto fields() { return std::tie(paths); }
};

struct MeasureBandwidth {  // Answered by Bandwidth or Refusal.
  bool on_gpu = false;
  auto fields() { return std::tie(on_gpu); }
};

struct Bandwidth {
  double bytes_per_s = not_a_number;
  bool is_lower_bound = false;  // It could not be measured undisturbed.

  auto fields() { return std::tie(bytes_per_s, is_lower_bound); }
};

enum class Purpose : std::uint8_t {
  measure,
  resolve,      // Stops before setup.
  take_turns,   // Measures, but waits for a Turn before each sample.
  without_run,  // `ok` if verify notices that run was left out.
  find_leaks    // `ok` if repeating the case uses up nothing.
};

// find_leaks needs this in GLIBC_TUNABLES: freed blocks that a thread has cached count as in use.
inline constexpr const char* exact_heap_tunable = "glibc.malloc.tcache_count=0";

struct RunCase {  // Answered by Outcome or Refusal, or by Waiting if it takes turns.
  Names paths;
  Case current;
  Measure measure;
  Names save;
  std::uint64_t sweep_id = 0;
  Purpose purpose = Purpose::measure;
  bool writes_files = true;
  std::vector<OpenRule> exclude = {};
  auto fields() {
    return std::tie(paths, current, measure, save, sweep_id, purpose, writes_files, exclude);
  }
};

struct Waiting {
  std::int64_t process = 0;  // The worker's id.
  double last_run_s = 0;
  std::size_t disturbed = 0;  // So many of the latest samples have been found to be.
  auto fields() { return std::tie(process, last_run_s, disturbed); }
};

struct Turn {  // The answer to Waiting, and answered like RunCase.
  enum class Action : std::uint8_t { sample, stop, go_on_alone };
  Action action = Action::sample;
  StopReason stopped_by = StopReason::none;
  std::vector<std::uint8_t> counts;  // With `stop`, a flag for each turn; none if it is to choose.
  auto fields() { return std::tie(action, stopped_by, counts); }
};

struct Refusal {
  std::string reason;
  bool is_not_a_plugin = false;
  auto fields() { return std::tie(reason, is_not_a_plugin); }
};

// A library that lacks the ABI's entry point, on either side of such a Refusal.
struct NotAPlugin : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What the runner falls back on if the worker dies or overruns. After announcing Stage::sampling,
// the worker waits for an empty message: the runner has then finished whatever else it was doing.
struct Progress {
  Position at;
  std::vector<Value> parameters;
  std::int64_t samples_to_repeat = 0;  // As in Outcome.
  auto fields() { return std::tie(at, parameters, samples_to_repeat); }
};

using Request =
    std::variant<DescribePlugin, DescribeGpu, ListLibraries, MeasureBandwidth, RunCase, Turn>;
using Reply = std::variant<Refusal, PluginInfo, GpuInfo, Names, Bandwidth, Progress, FileUse,
                           Waiting, Outcome>;

// Stands in for a worker, within this process.
using Answerer = std::function<Reply(const Request&)>;
using MakeAnswerer = Answerer (*)(int gpu, FileCheck check_file);

}  // namespace assay::host
