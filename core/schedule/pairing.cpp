#include "schedule/pairing.hpp"

#include "worker/stopping_rule.hpp"

#include <array>
#include <random>
#include <span>
#include <utility>

namespace assay::host {
namespace {

std::array<int, 2> draw_order() {
  std::random_device entropy;
  const int first = std::bernoulli_distribution()(entropy) ? 1 : 0;
  return {first, 1 - first};
}

bool has_upper_bound(const PairOutcome& pair) {
  return pair.ours.measurement.is_upper_bound || pair.theirs.measurement.is_upper_bound;
}

class Pairing {
 public:
  Pairing(const Contender& ours, const Contender& theirs, const WorkerClient::Tick& tick)
      : contenders_{&ours, &theirs}, tick_(tick) {}

  PairOutcome conduct() {
    const auto [first, second] = draw_order();
    for (const int side : {first, second}) {
      RunCase request = contenders_[side]->request;
      request.purpose = Purpose::take_turns;
      pauses_[side] = contenders_[side]->worker.start(request, tick_);
    }
    const Outcome* latecomer = std::get_if<Outcome>(&pauses_[second]);
    if (waits(first) && latecomer != nullptr && latecomer->status == Status::skipped) {
      return {{}, {}, false, true};
    }
    const char* reason = both_wait() ? sample() : nullptr;
    const bool is_disturbed = reason != nullptr && std::string_view(reason) == "disturbed";
    // Without a reason, one has failed, and the other is measured like any case.
    Turn last{Turn::Action::go_on_alone, "", {}};
    if (reason != nullptr) last = {Turn::Action::stop, reason, counts_};
    if (is_disturbed) last.counts.clear();
    for (const int side : {1, 0}) {
      if (waits(side)) take(side, last);
    }
    PairOutcome pair{std::get<Outcome>(std::move(pauses_[0])),
                     std::get<Outcome>(std::move(pauses_[1]))};
    pair.is_disturbed = is_disturbed || has_upper_bound(pair);
    return pair;
  }

 private:
  // Returns why it stopped, or null if a build has failed.
  const char* sample() {
    StoppingRule rule(contenders_[0]->request.measure);
    const auto spent_s = [&] {
      return contenders_[0]->worker.spent_s() + contenders_[1]->worker.spent_s();
    };
    const double start_s = spent_s();
    const char* reason = nullptr;
    while (reason == nullptr) {
      for (const int side : draw_order()) {
        take(side, {Turn::Action::sample, "", {}});
        if (!both_wait()) return nullptr;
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

  void take(int side, const Turn& turn) {
    pauses_[side] = contenders_[side]->worker.resume(turn, tick_);
  }

  bool waits(int side) const { return std::holds_alternative<Waiting>(pauses_[side]); }
  bool both_wait() const { return waits(0) && waits(1); }

  std::array<const Contender*, 2> contenders_;
  const WorkerClient::Tick& tick_;
  std::array<WorkerClient::Pause, 2> pauses_;
  std::vector<std::uint8_t> counts_;  // For each pair.
  std::vector<double> ratios_;        // Of those that count.
};

}  // namespace

PairOutcome run_in_turns(const Contender& ours, const Contender& theirs,
                         const WorkerClient::Tick& tick) {
  return Pairing(ours, theirs, tick).conduct();
}

PairOutcome run_one_by_one(const Contender& ours, const Contender& theirs,
                           const WorkerClient::Tick& tick) {
  PairOutcome pair;
  for (const int side : draw_order()) {
    const Contender& contender = side == 0 ? ours : theirs;
    (side == 0 ? pair.ours : pair.theirs) = contender.worker.run(contender.request, tick);
    contender.worker.close();
  }
  pair.is_disturbed = has_upper_bound(pair);
  return pair;
}

}  // namespace assay::host
