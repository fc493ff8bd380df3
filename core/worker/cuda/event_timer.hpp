#pragma once

#include "worker/cuda/kernels.hpp"
#include "worker/timer.hpp"

#include <assay/support/cuda.hpp>

#include <span>

namespace assay::host {

// Times a stream with CUDA events.
class EventTimer final : public Timer {
 public:
  // Unless `flush_zeros` is empty, reading it clears L2 before each run.
  // `zero_s`, the cost of an event itself, is taken off each time.
  EventTimer(cudaStream_t stream, std::span<std::byte> flush_zeros, double zero_s,
             double resolution_s);
  ~EventTimer() override;

  void start(bool gated, const Call& load, const Call& ready) override;
  void mark() override;
  Timing stop(const Call& follow, const Call& ended) override;

 private:
  void warm_the_driver();
  void add_event();
  double seconds_until(std::size_t event) const;

  cudaStream_t stream_;
  std::span<std::byte> flush_zeros_;
  double zero_s_;
  double resolution_s_;
  bool holds_ = false;  // At the gate.
  Pinned<Gate> gate_ = make_pinned<Gate>();
  std::vector<CudaEvent> events_;  // The start, the marks, the end; reused from run to run.
  CudaEvent followed_ = make_event(cudaEventDisableTiming);
  std::size_t recorded_ = 0;
  Stopwatch host_watch_;
};

}  // namespace assay::host
