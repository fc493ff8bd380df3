#pragma once

#include "worker/gpu.hpp"

#include <assay/support/stopwatch.hpp>

#include <algorithm>
#include <optional>

namespace assay::host {

// Keeps the worst of the card's states between a case's samples. Without a GPU it does nothing.
class CardWatch {
 public:
  explicit CardWatch(Gpu* gpu) : gpu_(gpu) {}

  // Asking takes up to a millisecond, and the driver's answers change slowly.
  void glance() {
    constexpr double interval_s = 0.05;
    if (!since_look_ || since_look_->seconds() > interval_s) look();
  }

  CardState finish(int own_processes) {
    look();
    if (worst_.processes > 0) worst_.processes = std::max(worst_.processes - own_processes, 0.0);
    return worst_;
  }

 private:
  void look() {
    if (gpu_ == nullptr) return;
    worst_.keep_worst(gpu_->state());
    since_look_.emplace();
  }

  Gpu* gpu_;
  CardState worst_;
  std::optional<Stopwatch> since_look_;
};

}  // namespace assay::host
