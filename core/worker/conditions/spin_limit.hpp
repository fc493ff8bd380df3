#pragma once

#include "worker/conditions/openmp.hpp"

#include <thread>

namespace assay::host {

// OpenMP's threads spin for milliseconds while they wait. On idle cores that saves waking them, but
// where two share a core, each barrier costs a time slice. The length of the spin is fixed when the
// runtime is loaded, except that it all but stops while there are more threads than cores. So the
// limit is a team of threads that sleep.
class SpinLimit {
 public:
  // Without OpenMP, it is never on.
  explicit SpinLimit(Parallel* parallel) : parallel_(parallel) {}

  bool is_available() const { return parallel_ != nullptr; }
  bool is_on() const { return leader_.joinable(); }
  void turn(bool on);

 private:
  Parallel* parallel_;
  std::jthread leader_;
};

}  // namespace assay::host
