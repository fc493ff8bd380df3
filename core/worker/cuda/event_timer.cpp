#include "worker/cuda/event_timer.hpp"

#include "worker/profilers.hpp"

#include <algorithm>

namespace assay::host {
namespace {

double seconds_to_synchronize() {
  const Stopwatch watch;
  check_cuda(cudaDeviceSynchronize(), "work on the GPU");
  return watch.seconds();
}

}  // namespace

EventTimer::EventTimer(cudaStream_t stream, std::span<std::byte> flush_zeros, double zero_s,
                       double resolution_s)
    : stream_(stream), flush_zeros_(flush_zeros), zero_s_(zero_s), resolution_s_(resolution_s) {
  add_event();
  add_event();
}

// A run that threw never reached stop().
EventTimer::~EventTimer() {
  gate_->open = 1;
}

void EventTimer::start(bool gated, const Call& load, const Call& ready) {
  seconds_to_synchronize();
  const bool flushes = !flush_zeros_.empty();
  // Persisting lines would outlast the flush. A card that has none refuses the call.
  if (flushes && cudaCtxResetPersistingL2Cache() != cudaSuccess) cudaGetLastError();
  gate_->open = 0;
  gate_->jammed = 0;
  holds_ = gated && !under_a_profiler();
  if (holds_) launch_gate(gate_.get(), stream_);
  load();
  if (flushes) launch_cache_flush(flush_zeros_, stream_);
  if (!holds_) seconds_to_synchronize();
  ready();
  if (!holds_ && !under_a_profiler()) warm_the_driver();
  recorded_ = 0;
  host_watch_.restart();
  mark();
}

// After large copies and a long wait, the next few launches cost microseconds more.
void EventTimer::warm_the_driver() {
  constexpr int empty_runs = 4;
  for (int run = 0; run < empty_runs; ++run) {
    recorded_ = 0;
    mark();
    launch_touch({}, stream_);
    mark();
    check_cuda(cudaEventSynchronize(events_[1].get()), "work on the GPU");
    seconds_to_synchronize();
  }
}

void EventTimer::mark() {
  if (recorded_ == events_.size()) add_event();
  check_cuda(cudaEventRecord(events_[recorded_++].get(), stream_), "work on the GPU");
}

Timing EventTimer::stop(const Call& follow, const Call& ended) {
  mark();
  const double launch_s = holds_ ? 0 : host_watch_.seconds();
  follow();
  check_cuda(cudaEventRecord(followed_.get(), stream_), "work on the GPU");
  gate_->open = 1;
  const std::size_t end = recorded_ - 1;
  check_cuda(cudaEventSynchronize(events_[end].get()), "work on the GPU");
  ended();
  check_cuda(cudaEventSynchronize(followed_.get()), "work on the GPU");
  Timing timing;
  timing.waited_s = host_watch_.seconds();
  // The second wait finds the device idle, and so measures the cost of asking.
  const double until_idle = seconds_to_synchronize();
  if (!under_a_profiler()) timing.stray_s = std::max(0.0, until_idle - seconds_to_synchronize());
  timing.launch_s = launch_s;
  timing.resolution_s = resolution_s_;
  timing.seconds = std::max(seconds_until(end), resolution_s_);
  for (std::size_t event = 1; event < end; ++event) timing.marks_s.push_back(seconds_until(event));
  timing.gate_jammed = gate_->jammed != 0;
  return timing;
}

void EventTimer::add_event() {
  events_.push_back(make_event(cudaEventDefault));
}

double EventTimer::seconds_until(std::size_t event) const {
  float milliseconds = 0;
  check_cuda(cudaEventElapsedTime(&milliseconds, events_[0].get(), events_[event].get()),
             "cudaEventElapsedTime");
  return std::max(milliseconds * 1e-3 - zero_s_, 0.0);
}

}  // namespace assay::host
