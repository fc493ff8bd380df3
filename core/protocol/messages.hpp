// What runner and worker say to each other. Each request gets one reply, after any Parameters
// and FileUse. The runner answers a FileUse with its objection, or with an empty message.
#pragma once

#include "protocol/case.hpp"
#include "protocol/kernel_job.hpp"
#include "protocol/layer.hpp"
#include "protocol/outcome.hpp"
#include "protocol/plugin_info.hpp"
#include "protocol/progress.hpp"

#include <csignal>

namespace assay::host {

// The worker is this executable, run with this command, a GPU ordinal and the descriptor of its
// Progress. Its socket is already open.
inline constexpr const char* worker_command = "run_worker";
inline constexpr int worker_socket = 3;

// Tells a keeper to end its worker. A worker that has no keeper dies of it.
inline int end_worker_signal() {
  return SIGRTMIN;
}

struct DescribePlugin {  // Answered by PluginInfo or Refusal.
  Names paths;           // A library, and then any that extend it.
};

struct DescribeGpu {  // Answered by GpuInfo or Refusal.
  bool checks_timer = false;
};

// How long a kernel is known to take, and what the timer made of that.
struct TimerReading {
  double known_s = 0;
  double timed_s = 0;
};

struct GpuInfo {
  std::string name;  // Empty if there is no usable GPU.
  std::string capability;
  std::int64_t memory_bytes = 0;
  std::string driver;
  double timer_zero_s = not_a_number;  // What two events read with nothing between them.
  std::vector<TimerReading> timer_readings;
  std::int64_t cache_bytes = 0;
};

struct MeasureBandwidth {  // Answered by Bandwidth or Refusal.
  bool on_gpu = false;
  bool of_one_core = false;
};

struct Bandwidth {
  double bytes_per_s = not_a_number;
  bool is_lower_bound = false;  // It could not be measured undisturbed.
};

struct MeasurePeaks {  // Answered by Peaks or Refusal.
  bool on_gpu = false;
};

struct Peaks {
  struct Peak {
    std::string column;  // Of /machines.
    double operations_per_s = 0;
  };
  std::vector<Peak> all;
};

struct CompileKernel {  // Into the cache. Answered by Compiled or Refusal.
  KernelJob job;
};

struct Compiled {
  KernelJob job;
  std::string failure;  // Empty if it is in the cache.
};

enum class Purpose : std::uint8_t {
  measure,
  resolve,      // Stops before setup.
  take_turns,   // Measures, but waits for a Turn before each sample.
  without_run,  // `ok` if verify notices that run was left out.
  find_leaks,   // `ok` if repeating the case uses up nothing.
  probe,        // Its measurement has only what the probes find.
  // Waits for a Turn once it is set up, and then with the layers of each frame. Its measurement has
  // only the state that the plugin carries.
  show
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
  std::vector<FileInput> inputs = {};
  Compiled ahead = {};  // So that what has failed is not compiled again.
  Candidate candidate = {};
  Timed timed = {};  // For probes.
};

// A file that the plugin names while the case runs.
struct FileUse {
  std::int64_t case_number = 0;
  std::string path;
  bool is_output = false;
  std::string contents;  // Cases that agree on these may write one file.
};

// Returns what speaks against the use, or nothing.
using FileCheck = std::function<std::string(const FileUse&)>;

struct Waiting {
  std::int64_t process = 0;  // The worker's id.
  double last_run_s = 0;
  std::size_t disturbed = 0;           // So many of the latest samples have been found to be.
  std::vector<Value> parameters = {};  // Of a case that is shown: first these, which are in effect,
  std::vector<Layer> layers = {};      // and from then on these.
  std::vector<SavedArray> state = {};  // After a slow frame, since the next may be cut short.
};

struct Turn {  // The answer to Waiting, and answered like RunCase.
  enum class Action : std::uint8_t { sample, stop, go_on_alone };
  Action action = Action::sample;
  StopReason stopped_by = StopReason::none;
  std::vector<std::uint8_t> counts;  // With `stop`, a flag for each turn; none if it is to choose.
  std::int64_t most_points = 1;      // Of each layer, if the case is shown.
};

struct Refusal {
  std::string reason;
  bool is_not_a_plugin = false;
};

// A library that lacks the ABI's entry point, on either side of such a Refusal.
struct NotAPlugin : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The values in effect, whenever they have changed, in case the worker dies or overruns.
struct Parameters {
  std::vector<Value> values;
};

using Request = std::variant<DescribePlugin, DescribeGpu, MeasureBandwidth, MeasurePeaks,
                             CompileKernel, RunCase, Turn>;
using Reply = std::variant<Refusal, PluginInfo, GpuInfo, Bandwidth, Peaks, Compiled, Parameters,
                           FileUse, Waiting, Outcome>;

// Stands in for a worker, within this process.
using Answerer = std::function<Reply(const Request&)>;
using MakeAnswerer = Answerer (*)(int gpu, FileCheck check_file);

}  // namespace assay::host
