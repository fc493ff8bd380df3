#pragma once

#include <assay/support/stopwatch.hpp>

#include <functional>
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
  using Call = std::function<void()>;

  virtual ~Timer() = default;
  // `gated` holds GPU work back until stop(), which takes launch latency out of the time.
  // What `load` enqueues is held back too, and is done before the time begins.
  virtual void start(bool gated, const Call& load) = 0;
  virtual void mark() = 0;
  // What `follow` enqueues comes right behind the timed work. `ended` is called when that is over.
  virtual Lap stop(const Call& follow, const Call& ended) = 0;
};

class CpuTimer final : public Timer {
 public:
  void start(bool /*gated*/, const Call& load) override {
    load();
    marks_s_.clear();
    watch_.restart();
  }
  void mark() override { marks_s_.push_back(watch_.seconds()); }
  Lap stop(const Call& /*follow*/, const Call& ended) override {
    const double seconds = watch_.seconds();
    ended();
    return {seconds, marks_s_};
  }

 private:
  Stopwatch watch_;
  std::vector<double> marks_s_;
};

}  // namespace assay::host
