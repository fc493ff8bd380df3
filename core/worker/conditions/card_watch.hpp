#pragma once

#include "worker/conditions/core_watch.hpp"
#include "worker/gpu.hpp"

#include <assay/support/stopwatch.hpp>

namespace assay::host {

// Says what disturbs a card. Without a GPU it sees nothing.
class CardWatch {
 public:
  // One that `follows_on` trusts what the watch of an earlier case has just seen of other
  // processes.
  explicit CardWatch(Gpu* gpu, bool follows_on = false) : gpu_(gpu), follows_on_(follows_on) {}

  // A look takes some milliseconds, and what it sees changes slowly.
  bool is_due() const {
    return gpu_ != nullptr && since_look_.seconds() > (latest_ == Disturbance::none ? 0.1 : 0.01);
  }

  // What disturbs the card now, or did at the previous look.
  Disturbance look() {
    if (gpu_ == nullptr) return Disturbance::none;
    const Disturbance before = latest_;
    state_ = gpu_->state();
    latest_ = is_slowed_down(state_) ? Disturbance::throttling
              : is_shared()          ? Disturbance::sharing
                                     : Disturbance::none;
    since_look_.restart();
    return latest_ != Disturbance::none ? latest_ : before;
  }
  Disturbance latest() const { return latest_; }

  const CardState& state() const { return state_; }

 private:
  // A process that only holds memory does no harm, nor does a desktop that draws now and then.
  bool is_shared() const {
    static std::optional<Stopwatch> since_alone;
    if (follows_on_ && since_alone && since_alone->seconds() < 0.1) return false;
    since_alone.reset();
    for (int time = 0; time < 2 && !since_alone; ++time)  // It must be so twice in a row.
      if (!gpu_->has_other_work()) since_alone.emplace();
    return !since_alone;
  }

  // A heavy kernel runs into the power cap on any day, so that is part of its time.
  static bool is_slowed_down(const CardState& state) {
    return std::ranges::any_of(state.throttled_by, [](const std::string& cause) {
      return cause != "power cap" && cause != "sync boost";
    });
  }

  Gpu* gpu_;
  bool follows_on_;
  CardState state_;
  Disturbance latest_ = Disturbance::none;
  Stopwatch since_look_;
};

}  // namespace assay::host
