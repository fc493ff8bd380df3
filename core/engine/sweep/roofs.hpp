#pragma once

#include "engine/workers/client.hpp"

namespace assay::host {

// Measures the limits that cases are set against, once they are needed. What was disturbed is tried
// again after the next few cases.
class Roofs {
 public:
  // Those of the host, or of the GPU that this worker has.
  Roofs(const Context& context, WorkerClient& worker, bool on_gpu)
      : context_(context), worker_(worker), on_gpu_(on_gpu) {}

  // Each notes what it measures in all rows of `machines`, and says whether there is anything.
  bool measure_bandwidth(Table& machines);
  bool measure_peaks(Table& machines);

  // NaN on a GPU, or if it was disturbed.
  double bandwidth_of_a_core();

 private:
  template <class Answer>
  Answer ask(Request request) {
    // Freeing the host's large buffers would change how malloc treats the cases to come.
    return on_gpu_ ? worker_.ask_or_blank<Answer>(std::move(request))
                   : WorkerClient(context_).ask_or_blank<Answer>(std::move(request));
  }

  const Context& context_;
  WorkerClient& worker_;
  bool on_gpu_;
  int bandwidth_tries_ = 3;
  int peak_tries_ = 3;
  int core_tries_ = 3;
  double of_a_core_ = not_a_number;
};

}  // namespace assay::host
