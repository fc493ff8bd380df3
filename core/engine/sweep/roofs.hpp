#pragma once

#include "engine/workers/client.hpp"

namespace assay::host {

// Measures the limits that cases are set against, once they are needed. What was disturbed is tried
// again after the next few cases.
class Roofs {
 public:
  // Those of the GPU that this worker has, or without one, of the host.
  explicit Roofs(const Context& context, WorkerClient* gpu_worker = nullptr)
      : context_(context), gpu_worker_(gpu_worker) {}

  // Each notes what is known in all rows of `machines`, and says whether that was new to them.
  bool measure_bandwidth(Table& machines);
  bool measure_peaks(Table& machines);

  // NaN on a GPU, or if it was disturbed.
  double bandwidth_of_a_core();

 private:
  bool on_gpu() const { return gpu_worker_ != nullptr; }

  template <class Answer>
  Answer ask(Request request) {
    // Freeing the host's large buffers would change how malloc treats the cases to come.
    return on_gpu() ? gpu_worker_->ask_or_blank<Answer>(std::move(request))
                    : WorkerClient(context_).ask_or_blank<Answer>(std::move(request));
  }

  const Context& context_;
  WorkerClient* gpu_worker_;
  int bandwidth_tries_ = 3;
  int peak_tries_ = 3;
  int core_tries_ = 3;
  Bandwidth bandwidth_;
  Peaks peaks_;
  double of_a_core_ = not_a_number;
};

}  // namespace assay::host
