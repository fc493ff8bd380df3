#pragma once

#include "common/value.hpp"
#include "worker/conditions/core_watch.hpp"

#include <assay/support/stopwatch.hpp>

#include <algorithm>
#include <functional>

namespace assay::host {

// One timed run.
struct Timing {
  double seconds = 0;
  std::vector<double> marks_s;  // From the start.
  double stray_s = 0;           // How long the GPU stayed busy after the timer had stopped.
  bool gate_jammed = false;     // The run waited for work held at the gate, so its time is void.
  double waited_s = 0;          // On the host's clock, which includes other processes' turns.
  double launch_s = 0;          // Until run returned, so that the GPU may have waited for the host.
  double resolution_s = 0;      // No time is less than this.
  CoreUse cores;
  double yardstick_s = not_a_number;
};

class Timer {
 public:
  using Call = std::function<void()>;

  virtual ~Timer() = default;
  // `gated` holds GPU work back until stop(), which takes launch latency out of the time.
  // What `load` enqueues is held back too, and is done before the time begins.
  // `ready` is called when that and all else that takes long is done.
  virtual void start(bool gated, const Call& load, const Call& ready) = 0;
  virtual void mark() = 0;
  // What `follow` enqueues comes right behind the timed work. `ended` is called when that is over.
  virtual Timing stop(const Call& follow, const Call& ended) = 0;
};

class CpuTimer final : public Timer {
 public:
  void start(bool /*gated*/, const Call& load, const Call& ready) override {
    load();
    marks_s_.clear();
    ready();
    watch_.restart();
  }
  void mark() override { marks_s_.push_back(watch_.seconds()); }
  Timing stop(const Call& /*follow*/, const Call& ended) override {
    const double seconds = watch_.seconds();
    ended();
    Timing timing;
    timing.resolution_s = resolution_s();
    timing.launch_s = timing.seconds = std::max(seconds, timing.resolution_s);
    timing.marks_s = marks_s_;
    return timing;
  }

 private:
  // The least step between two readings, which is mostly the time that one takes.
  static double resolution_s() {
    static const double least_s = [] {
      double step_s = 1;
      for (int attempt = 0; attempt < 100; ++attempt) {
        double seconds = 0;
        for (const Stopwatch watch; seconds == 0;) seconds = watch.seconds();
        step_s = std::min(step_s, seconds);
      }
      return step_s;
    }();
    return least_s;
  }

  Stopwatch watch_;
  std::vector<double> marks_s_;
};

}  // namespace assay::host
