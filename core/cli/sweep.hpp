#pragma once

#include "cli/job.hpp"
#include "schedule/recorder.hpp"
#include "schedule/rival.hpp"
#include "schedule/worker_client.hpp"
#include "views/progress.hpp"

#include <deque>
#include <mutex>

namespace assay::host {

// Runs an experiment's cases on one GPU or several, and records each with its machine.
class Sweep {
 public:
  // Looks at the GPUs, if the experiment uses them, and then begins the result file.
  Sweep(const RunOptions& options, const Job& job, Recorder& recorder);

  // False if interrupted.
  bool run();

 private:
  // One GPU, and all that works with it.
  struct Lane {
    explicit Lane(const WorkerOptions& options) : device(options.gpu), worker(options) {}

    int device;
    WorkerClient worker;
    std::optional<Rival> rival;
    Table machines;
    Integers machine_numbers;                  // Of those rows in the result file.
    std::array<int, 2> bandwidth_tries{3, 3};  // That are left, for the host and for the GPU.
  };

  // A profiler that is attached to this process should see the case's work and no other.
  bool calibrates() const { return !options_.in_process; }
  void add_lane(int device);
  void check_gpus() const;
  void run_case(Lane& lane, const Case& current);
  void require_same_binaries();
  void record(const Lane& lane, Record finished, const Manifest& inputs_before);
  void measure_bandwidth(Lane& lane, bool of_gpu);
  bool on_gpu(const std::string& variant) const;

  const RunOptions& options_;
  const Job& job_;
  const Experiment& experiment_;
  std::deque<Lane> lanes_;
  std::optional<Bandwidth> host_bandwidth_;

  std::mutex shared_;  // For all that follows.
  std::vector<WatchedFile> binaries_;
  FileClaims files_;
  Recorder& recorder_;
  ProgressDisplay progress_;
};

}  // namespace assay::host
