#pragma once

#include <assay/support/stopwatch.hpp>

#include <vector>

namespace assay::host {

// One timed run.
struct Lap {
  double seconds = 0;
  std::vector<double> marks_s;  // From the start.
  double stray_s = 0;           // How long the GPU stayed busy after the timer had stopped.
  bool gate_jammed = false;     // The run waited for work held at the gate, so its time is void.
  double waited_s = 0;          // On the host's clock, which includes other processes' turns.
};

class Timer {
 public:
  virtual ~Timer() = default;
  // `gated` holds GPU work back until stop(), which takes launch latency out of the time.
  virtual void start(bool gated) = 0;
  virtual void mark() = 0;
  virtual Lap stop() = 0;
};

class CpuTimer final : public Timer {
 public:
  void start(bool /*gated*/) override {
    marks_s_.clear();
    watch_.restart();
  }
  void mark() override { marks_s_.push_back(watch_.seconds()); }
  Lap stop() override { return {watch_.seconds(), marks_s_}; }

 private:
  Stopwatch watch_;
  std::vector<double> marks_s_;
};

}  // namespace assay::host
