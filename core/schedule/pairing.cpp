#include "schedule/pairing.hpp"

#include "worker/stopping_rule.hpp"

#include <assay/support/stopwatch.hpp>

#include <array>
#include <random>

namespace assay::host {
namespace {

class Pairing {
 public:
  Pairing(const Contender& ours, const Contender& theirs, const WorkerClient::Tick& tick)
      : contenders_{&ours, &theirs}, tick_(tick), random_(std::random_device()()) {}

  PairOutcome conduct() {
    for (const int side : draw_order()) {
      RunCase request = contenders_[side]->request;
      request.purpose = Purpose::take_turns;
      pauses_[side] = contenders_[side]->worker.start(request, tick_);
    }
    const char* reason = both_wait() ? sample() : nullptr;
    // Without a reason, one has failed, and the other is measured like any case.
    const Turn last =
        reason != nullptr ? Turn{Turn::Action::stop, reason} : Turn{Turn::Action::go_on_alone, ""};
    for (const int side : {1, 0}) {
      if (std::holds_alternative<Waiting>(pauses_[side])) take(side, last);
    }
    return {std::get<Outcome>(std::move(pauses_[0])), std::get<Outcome>(std::move(pauses_[1]))};
  }

 private:
  // Returns why it stopped, or null if a build has failed.
  const char* sample() {
    std::vector<double> ratios;
    StoppingRule rule(contenders_[0]->request.measure);
    const Stopwatch watch;
    const char* reason = nullptr;
    while (reason == nullptr) {
      for (const int side : draw_order()) {
        take(side, {Turn::Action::sample, ""});
        if (!both_wait()) return nullptr;
      }
      ratios.push_back(last_run_s(0) / last_run_s(1));
      reason = rule.reason_to_stop(ratios, watch.seconds() / 2);  // Each build has the budget.
    }
    return reason;
  }

  void take(int side, const Turn& turn) {
    pauses_[side] = contenders_[side]->worker.resume(turn, tick_);
  }

  std::array<int, 2> draw_order() {
    const int first = std::bernoulli_distribution()(random_) ? 1 : 0;
    return {first, 1 - first};
  }

  bool both_wait() const {
    return std::holds_alternative<Waiting>(pauses_[0]) &&
           std::holds_alternative<Waiting>(pauses_[1]);
  }

  double last_run_s(int side) const { return std::get<Waiting>(pauses_[side]).last_run_s; }

  std::array<const Contender*, 2> contenders_;
  const WorkerClient::Tick& tick_;
  std::mt19937 random_;
  std::array<WorkerClient::Pause, 2> pauses_;
};

}  // namespace

PairOutcome run_in_turns(const Contender& ours, const Contender& theirs,
                         const WorkerClient::Tick& tick) {
  return Pairing(ours, theirs, tick).conduct();
}

}  // namespace assay::host
