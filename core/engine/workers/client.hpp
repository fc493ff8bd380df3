#pragma once

#include "engine/workers/process.hpp"

namespace assay::host {

// The runner's side of the protocol. It keeps one worker for as long as that can be trusted, and
// starts another when needed. Every call may throw Stopped.
class WorkerClient {
 public:
  using Tick = std::function<void(const Position&)>;  // Called at least ten times a second.
  using Pause = std::variant<Waiting, Outcome>;

  explicit WorkerClient(Context context, WorkerOptions options = {});

  // For all but a case. Throws std::runtime_error, with the reason, if there is no such answer.
  template <class Answer>
  Answer ask(Request request, Stage stage = Stage::loading) {
    return std::get<Answer>(insist(std::move(request), stage));
  }
  template <class Answer>
  Answer ask_or_blank(Request request) try {
    return ask<Answer>(std::move(request));
  } catch (const std::runtime_error&) {
    return {};
  }

  // Returns why it failed, or nothing.
  std::string compile(const KernelJob& job, double timeout_s);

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
  void begin(Stage stage, const Names& paths, const std::vector<Value>& parameters,
             double timeout_s);
  Reply insist(Request request, Stage stage);
  // Returns the next reply that is no Parameters or FileUse. A lost worker becomes a failed
  // Outcome.
  Reply exchange(Request request, const Tick& tick = {});
  Pause settle(Reply reply);
  Outcome failed(Status status, const std::string& cause) const;

  Context context_;
  WorkerOptions options_;
  std::optional<WorkerProcess> process_;
  Answerer in_process_;  // Instead of that, except for Python, which needs its own process.
  std::string plugin_path_;
  std::size_t cases_in_worker_ = 0;
  std::vector<Value> parameters_;
  double timeout_s_ = 0;
  double spent_s_ = 0;
};

// For --require-gpu. Throws, with the reason, unless the plugin has CUDA variants and this GPU can
// be used; or if the message is that of a case which was skipped for want of a GPU.
void require_gpu(const Context& context, const PluginInfo& plugin, int device);
void refuse_lost_gpu(const std::string& message);

}  // namespace assay::host
