#pragma once

#include "worker/gpu.hpp"

#include <assay/support/host_buffer.hpp>

#include <algorithm>
#include <fstream>

namespace assay::host {

// The most memory in use during one case.
class PeakMemory {
 public:
  void start(Gpu* gpu) {
    std::ofstream("/proc/self/clear_refs") << 5;  // Resets the kernel's high-water mark.
    gpu_ = gpu;
    if (gpu_ != nullptr) device_before_ = gpu_->used_bytes();
  }

  // CUDA keeps no high-water mark, so the device's is the most seen at these calls.
  void look() {
    if (gpu_ != nullptr) device_peak_ = std::max(device_peak_, gpu_->used_bytes() - device_before_);
  }

  // The whole worker process, libraries included.
  static double host_bytes() {
    const std::size_t bytes = proc_bytes("/proc/self/status", "VmHWM:", 0);
    return bytes == 0 ? not_a_number : static_cast<double>(bytes);
  }
  double device_bytes() const { return device_peak_; }

 private:
  Gpu* gpu_ = nullptr;
  double device_before_ = 0;
  double device_peak_ = 0;
};

}  // namespace assay::host
