#pragma once

#include "schedule/worker_process.hpp"
#include "worker/protocol.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace assay::host {

class Session;

// The runner's side of the protocol. It keeps one worker for as long as that can be trusted, and
// starts another when needed. Every call may throw Interrupted.
class WorkerClient {
 public:
  // Called with the current stage, at least ten times a second.
  using Tick = std::function<void(const std::string& stage)>;
  using Pause = std::variant<Waiting, Outcome>;

  explicit WorkerClient(WorkerOptions options = {});
  ~WorkerClient();

  // Throws std::runtime_error, with the reason, if the files are not a usable plugin.
  PluginInfo describe_plugin(const Names& paths);
  // Empty without a usable GPU; each CUDA case will record the reason.
  GpuInfo describe_gpu(bool checks_timer = false);
  // Throws std::runtime_error, with the reason, unless there is one.
  void require_gpu();
  // The paths of all shared libraries that the worker has, once it has loaded these.
  Names list_libraries(const Names& paths);
  // NaN if it cannot be measured.
  Bandwidth measure_bandwidth(bool on_gpu);

  // A crash or an overrun is an outcome like any other.
  Outcome run(const RunCase& request, const Tick& tick = {});
  // For a case that takes turns. While it waits, its worker is frozen and its timeout stands still.
  Pause start(const RunCase& request, const Tick& tick);
  Pause resume(const Turn& turn, const Tick& tick);

  // Towards the case's timeout.
  double spent_s() const { return spent_s_; }
  // Whether the last case's worker had to load the plugin for it.
  bool loaded_anew() const { return cases_in_worker_ == 1; }

  // Ends the worker, if there is one. False if its exit status was not 0.
  bool close();

 private:
  void begin(Progress progress, double timeout_s);
  // Throws std::runtime_error, with the reason, if the reply is another.
  template <class Answer>
  Answer insist(Request request, const char* stage);
  // Passes Progress on, and returns the next other reply. A lost worker becomes a failed Outcome.
  Reply ask(Request request, const Tick& tick = {});
  Pause settle(Reply reply);
  Outcome failed(Status status, const std::string& cause) const;

  WorkerOptions options_;
  std::optional<WorkerProcess> process_;
  std::unique_ptr<Session> session_;  // Instead, if in_process.
  std::string plugin_path_;
  std::size_t cases_in_worker_ = 0;
  Progress progress_;
  double timeout_s_ = 0;
  double spent_s_ = 0;
};

}  // namespace assay::host
