#pragma once

#include "engine/record/tabulate.hpp"
#include "engine/sweep/case_index.hpp"
#include "engine/sweep/source.hpp"
#include "engine/workers/client.hpp"
#include "store/writer.hpp"

#include <deque>
#include <mutex>

namespace assay::host {

// Hands a source's cases to the workers, and their outcomes to the writer, the source and the
// observer.
class Scheduler {
 public:
  // Looks at the GPUs, if `left` or the experiment uses them, and then begins the result file.
  Scheduler(const Context& context, Plan& plan, CaseSource& source, CaseIndex& index,
            ResultWriter& writer, std::span<const Case> left);

  void run();

 private:
  // One GPU, and all that works with it.
  struct Lane {
    Lane(const Context& context, const WorkerOptions& options)
        : options(options), worker(context, options) {}

    WorkerOptions options;
    WorkerClient worker;
    Table machines;
    Integers machine_numbers;                  // Of those rows in the result file.
    std::array<int, 2> bandwidth_tries{3, 3};  // That are left, for the host and for the GPU.
  };

  // A profiler that is attached to this process should see the case's work and no other.
  bool calibrates() const { return plan_.options.in_process == nullptr; }
  bool is_open_ended() const { return source_.list() == nullptr; }

  void add_lane(int device, bool needs_gpu);
  void check_gpus() const;
  std::vector<Case> next();
  void run_case(Lane& lane, const Case& current);
  void require_same_binaries();
  void record(const Lane& lane, Record finished, const Manifest& expected);
  void measure_bandwidth(Lane& lane, bool of_gpu);

  const Context& context_;
  const Experiment& experiment_;
  std::deque<Lane> lanes_;
  std::optional<Bandwidth> host_bandwidth_;

  std::mutex shared_;  // For all that follows, and the observer.
  Plan& plan_;
  CaseSource& source_;
  CaseIndex& index_;
  ResultWriter& writer_;
};

}  // namespace assay::host
