// The host's dealings with Nsight Compute, Nsight Systems and compute-sanitizer.
#pragma once

namespace assay::host {

// Whether one of them is attached, or CUDA_LAUNCH_BLOCKING is on. Launches may then wait for their
// kernels, and waiting for the device may do work of its own.
bool under_a_profiler();
bool under_compute_sanitizer();

// An NVTX range on this thread. Without a profiler it costs a few nanoseconds.
class ProfilerRange {
 public:
  explicit ProfilerRange(const char* name);
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange();
};

}  // namespace assay::host
