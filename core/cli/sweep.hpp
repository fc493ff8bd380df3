#pragma once

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "schedule/recorder.hpp"
#include "schedule/rival.hpp"
#include "schedule/worker_client.hpp"

namespace assay::host {

// Runs an experiment's cases, and records each with what is known of the machine.
class Sweep {
 public:
  Sweep(const RunOptions& options, const Experiment& experiment, const std::vector<Case>& cases,
        std::optional<OtherBuild> other);

  // False if interrupted.
  bool run();
  Recorder& recorder() { return recorder_; }

 private:
  // A profiler that is attached to this process should see the case's work and no other.
  bool calibrates() const { return !options_.in_process; }
  Table describe(const std::optional<OtherBuild>& other);
  void run_case(const Case& current, ProgressDisplay& progress);
  bool on_gpu(const Case& current) const;

  const RunOptions& options_;
  const Experiment& experiment_;
  const std::vector<Case>& cases_;
  WorkerClient worker_;
  Recorder recorder_;
  std::optional<Rival> rival_;
  std::uint64_t sweep_id_ = 0;
};

}  // namespace assay::host
