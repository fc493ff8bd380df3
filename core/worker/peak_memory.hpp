#pragma once

#include "worker/conditions/threads.hpp"
#include "worker/gpu.hpp"
#include "worker/profilers.hpp"

#include <assay/support/available_memory.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <thread>

namespace assay::host {

// The most memory in use during one case.
class PeakMemory {
 public:
  void start(Gpu* gpu) {
    std::ofstream("/proc/self/clear_refs") << 5;  // Resets the kernel's high-water mark.
    gpu_ = gpu;
    if (gpu_ != nullptr) device_before_ = gpu_->used_bytes();
    if (std::isnan(device_before_)) gpu_ = nullptr;
  }

  // CUDA keeps no high-water mark, so the device's is the most seen at these calls.
  void look() {
    if (gpu_ != nullptr) device_peak_ = std::max(device_peak_, gpu_->used_bytes() - device_before_);
  }

  // Looks, from another thread, for as long as the result lives. That finds memory which is freed
  // again within a step, like Thrust's: allocating and freeing it take longer than a pause here.
  std::jthread watch() {
    if (gpu_ == nullptr || under_a_profiler()) return {};
    return std::jthread([this](const std::stop_token& stop) {
      unbind_this_thread();
      for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::microseconds(10))) {
        look();
      }
    });
  }

  // The whole worker process, libraries included.
  static double host_bytes() {
    const std::size_t bytes = proc_bytes("/proc/self/status", "VmHWM:", 0);
    return bytes == 0 ? not_a_number : static_cast<double>(bytes);
  }
  double device_bytes() const { return std::isnan(device_before_) ? not_a_number : device_peak_; }

 private:
  Gpu* gpu_ = nullptr;
  double device_before_ = 0;
  double device_peak_ = 0;
};

}  // namespace assay::host
