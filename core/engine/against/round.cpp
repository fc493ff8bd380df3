#include "engine/against/round.hpp"

#include "protocol/stopping_rule.hpp"

#include <random>

namespace assay::host {
namespace {

std::array<int, 2> draw_order() {
  std::random_device entropy;
  const int first = std::bernoulli_distribution()(entropy) ? 1 : 0;
  return {first, 1 - first};
}

class Turns {
 public:
  Turns(std::array<Side, 2>& sides, const WorkerClient::Tick& tick) : sides_(sides), tick_(tick) {}

  Round conduct() {
    const auto [first, second] = draw_order();
    for (const int side : {first, second}) {
      RunCase request = sides_[side].request;
      request.purpose = Purpose::take_turns;
      pauses_[side] = sides_[side].worker.start(request, tick_);
    }
    const Outcome* latecomer = std::get_if<Outcome>(&pauses_[second]);
    if (waits(first) && latecomer != nullptr && latecomer->status == Status::skipped) {
      return {{}, false, true};
    }
    const StopReason reason = both_wait() ? sample() : StopReason::none;
    const bool is_disturbed = reason == StopReason::disturbed;
    // Without a reason, one has failed, and the other is measured like any case.
    Turn last{Turn::Action::go_on_alone, {}, {}};
    if (reason != StopReason::none) last = {Turn::Action::stop, reason, counts_};
    if (is_disturbed) last.counts.clear();
    for (const int side : {1, 0}) {
      if (waits(side)) take(side, last);
    }
    return {{std::get<Outcome>(std::move(pauses_[0])), std::get<Outcome>(std::move(pauses_[1]))},
            is_disturbed};
  }

 private:
  // Returns why it stopped, or none if a build has failed.
  StopReason sample() {
    StoppingRule rule(sides_[0].request.measure);
    const auto spent_s = [&] { return sides_[0].worker.spent_s() + sides_[1].worker.spent_s(); };
    const double start_s = spent_s();
    StopReason reason = StopReason::none;
    while (reason == StopReason::none) {
      for (const int side : draw_order()) {
        take(side, {Turn::Action::sample, {}, {}});
        if (!both_wait()) return StopReason::none;
      }
      add_pair(std::get<Waiting>(pauses_[0]), std::get<Waiting>(pauses_[1]));
      // Each build has the budget.
      reason =
          rule.reason_to_stop(ratios_, (spent_s() - start_s) / 2, counts_.size() - ratios_.size());
    }
    return reason;
  }

  // A pair counts if neither of its samples was disturbed.
  void add_pair(const Waiting& ours, const Waiting& theirs) {
    counts_.push_back(1);
    ratios_.push_back(ours.last_run_s / theirs.last_run_s);
    const std::size_t disturbed =
        std::min(std::max(ours.disturbed, theirs.disturbed), counts_.size());
    for (std::uint8_t& counts : std::span(counts_).last(disturbed)) {
      if (std::exchange(counts, 0) != 0) ratios_.pop_back();
    }
  }

  void take(int side, const Turn& turn) { pauses_[side] = sides_[side].worker.resume(turn, tick_); }

  bool waits(int side) const { return std::holds_alternative<Waiting>(pauses_[side]); }
  bool both_wait() const { return waits(0) && waits(1); }

  std::array<Side, 2>& sides_;
  const WorkerClient::Tick& tick_;
  std::array<WorkerClient::Pause, 2> pauses_;
  std::vector<std::uint8_t> counts_;  // For each pair.
  std::vector<double> ratios_;        // Of those that count.
};

}  // namespace

Round run_round(std::array<Side, 2>& sides, bool one_by_one, const WorkerClient::Tick& tick) {
  Round round;
  if (one_by_one) {
    for (const int side : draw_order()) {
      round.outcomes[side] = sides[side].worker.run(sides[side].request, tick);
      sides[side].worker.close();
    }
  } else {
    round = Turns(sides, tick).conduct();
  }
  for (const Outcome& outcome : round.outcomes)
    round.is_disturbed |= outcome.measurement.is_upper_bound;
  return round;
}

}  // namespace assay::host
