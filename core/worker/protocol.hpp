// What runner and worker say to each other. Each request gets one reply, after any Progress
// and FileUse. The runner answers a FileUse with its objection, or with an empty message.
#pragma once

#include "common/case.hpp"
#include "common/case_files.hpp"
#include "common/open_rule.hpp"
#include "common/plugin_info.hpp"

#include <string>
#include <variant>

namespace assay::host {

// The worker is this executable, run with this command and a GPU ordinal, its socket already open.
inline constexpr const char* worker_command = "run_worker";
inline constexpr int worker_socket = 3;

struct DescribePlugin {  // Answered by PluginInfo or Refusal.
  Names paths;           // A library, and then any that extend it.
  auto fields() { return std::tie(paths); }
};

struct DescribeGpu {  // Answered by GpuInfo or Refusal.
  bool checks_timer = false;
  auto fields() { return std::tie(checks_timer); }
};

struct ListLibraries {  // Answered by the paths of all that are loaded with these, or Refusal.
  Names paths;
  auto fields() { return std::tie(paths); }
};

struct MeasureBandwidth {  // Answered by Bandwidth or Refusal.
  bool on_gpu = false;
  auto fields() { return std::tie(on_gpu); }
};

enum class Purpose : std::uint8_t {
  measure,
  resolve,      // Stops before setup.
  take_turns,   // Measures, but waits for a Turn before each sample.
  without_run,  // `ok` if verify notices that run was left out.
  find_leaks    // `ok` if repeating the case uses up nothing.
};

struct RunCase {  // Answered by Outcome or Refusal, or by Waiting if it takes turns.
  Names paths;
  Case current;
  Measure measure;
  Names save;
  std::uint64_t sweep_id = 0;
  Purpose purpose = Purpose::measure;
  bool writes_files = true;
  // NOLINTNEXTLINE(readability-redundant-member-init): it lets callers leave this out unwarned.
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
  std::string stopped_by;
  std::vector<std::uint8_t> counts;  // With `stop`, a flag for each turn; none if it is to choose.
  auto fields() { return std::tie(action, stopped_by, counts); }
};

struct Refusal {
  std::string reason;
  auto fields() { return std::tie(reason); }
};

// What the runner falls back on if the worker dies or overruns.
struct Progress {
  std::string stage;
  std::vector<Value> parameters;
  std::int64_t samples_to_repeat = 0;  // As in Outcome.
  auto fields() { return std::tie(stage, parameters, samples_to_repeat); }
};

// After announcing this stage the worker waits for an empty message, which says that the runner has
// finished whatever else it was doing.
inline constexpr const char* sampling_stage = "sampling";

using Request =
    std::variant<DescribePlugin, DescribeGpu, ListLibraries, MeasureBandwidth, RunCase, Turn>;
using Reply = std::variant<Refusal, PluginInfo, GpuInfo, Names, Bandwidth, Progress, FileUse,
                           Waiting, Outcome>;

}  // namespace assay::host
