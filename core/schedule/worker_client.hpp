#pragma once

#include "schedule/worker_process.hpp"
#include "worker/protocol.hpp"

#include <functional>
#include <optional>
#include <string>

namespace assay::host {

// The runner's side of the protocol. It keeps one worker for as long as that can be trusted, and
// starts another when needed. Every call may throw Interrupted.
class WorkerClient {
 public:
  // Called with the current stage, at least ten times a second.
  using Tick = std::function<void(const std::string& stage)>;

  explicit WorkerClient(WorkerOptions options = {}) : options_(options) {}

  // Throws std::runtime_error, with the reason, if the file is not a usable plugin.
  PluginInfo describe_plugin(const std::string& path);
  GpuInfo describe_gpu();
  // A crash or an overrun is an outcome like any other.
  Outcome run(const RunCase& request, const Tick& tick = {});

 private:
  // Passes Progress on, and returns the final reply. A lost worker becomes a failed Outcome.
  Reply ask(Request request, double timeout_s, Progress& progress, const Tick& tick);

  WorkerOptions options_;
  std::optional<WorkerProcess> process_;
};

}  // namespace assay::host
