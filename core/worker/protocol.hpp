// What runner and worker say to each other. Each request gets one reply, after any Progress.
#pragma once

#include "common/case.hpp"
#include "common/plugin_info.hpp"

#include <string>
#include <variant>

namespace assay::host {

// The worker is this executable, run with this command and a GPU ordinal, its socket already open.
inline constexpr const char* worker_command = "run_worker";
inline constexpr int worker_socket = 3;

struct DescribePlugin {  // Answered by PluginInfo or Refusal.
  std::string path;
  auto fields() { return std::tie(path); }
};

struct DescribeGpu {};  // Answered by GpuInfo.

struct RunCase {  // Answered by Outcome or Refusal.
  std::string plugin_path;
  Case current;
  Measure measure;
  Names save;
  std::uint64_t sweep_id = 0;
  auto fields() { return std::tie(plugin_path, current, measure, save, sweep_id); }
};

struct Refusal {
  std::string reason;
  auto fields() { return std::tie(reason); }
};

// What the runner falls back on if the worker dies or overruns.
struct Progress {
  std::string stage;
  std::vector<Value> parameters;
  auto fields() { return std::tie(stage, parameters); }
};

// After announcing this stage the worker waits for an empty message, which says that the runner has
// finished whatever else it was doing.
inline constexpr const char* sampling_stage = "sampling";

using Request = std::variant<DescribePlugin, DescribeGpu, RunCase>;
using Reply = std::variant<Refusal, PluginInfo, GpuInfo, Progress, Outcome>;

}  // namespace assay::host
