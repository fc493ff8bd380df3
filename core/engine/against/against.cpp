#include "engine/against/against.hpp"

#include "engine/against/paired_comparison.hpp"
#include "protocol/stopping_rule.hpp"

#include <random>

namespace assay::host {
namespace {

// One case, timed in a new worker for each build.
struct Round {
  std::array<Outcome, 2>
      outcomes;  // Ours and theirs. If both are `ok`, their samples pair up from the last one back.
  bool is_disturbed = false;     // Too few pairs were not.
  bool was_crowded_out = false;  // The second to start was skipped while the first waited.
};

struct Side {
  WorkerClient worker;
  RunCase request;
};

std::array<int, 2> draw_order() {
  std::random_device entropy;
  const int first = std::bernoulli_distribution()(entropy) ? 1 : 0;
  return {first, 1 - first};
}

// Whatever disturbs the machine then disturbs both.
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
    if (waits(first) && latecomer != nullptr && latecomer->status == Status::skipped)
      return {{}, false, true};
    const StopReason reason = both_wait() ? sample() : StopReason::none;
    const bool is_disturbed = reason == StopReason::disturbed;
    // Without a reason, one has failed, and the other is measured like any case.
    Turn last{Turn::Action::go_on_alone, {}, {}};
    if (reason != StopReason::none) last = {Turn::Action::stop, reason, counts_};
    if (is_disturbed) last.counts.clear();
    for (const int side : {1, 0})
      if (waits(side)) take(side, last);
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
    for (std::uint8_t& counts : std::span(counts_).last(disturbed))
      if (std::exchange(counts, 0) != 0) ratios_.pop_back();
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

// `one_by_one` is for builds that cannot be there at once.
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

// Their samples beside ours. A jammed gate makes a build discard its earlier ones.
std::vector<double> align(const std::vector<double>& their_s, std::size_t count) {
  std::vector<double> aligned(count, not_a_number);
  std::copy_n(their_s.rbegin(), std::min(count, their_s.size()), aligned.rbegin());
  return aligned;
}

Record record_of(const Case& current, Round round, std::int64_t their_library) {
  const Outcome& theirs = round.outcomes[1];
  Record record{current, std::move(round.outcomes[0]), Comparison{}};
  Comparison& against = *record.against;
  against.status = theirs.status;
  against.library = their_library;
  const bool ours_is_ok = record.outcome.status == Status::ok;
  if (theirs.status == Status::ok && ours_is_ok) {
    against.times_s = align(theirs.measurement.times_s, record.outcome.measurement.times_s.size());
  } else if (theirs.status == Status::ok) {
    against.median_s = summarize(theirs.measurement.times_s).median;
    against.verdict = Verdict::broken;
  } else if (ours_is_ok) {
    record.outcome.add_remark(
        fmt::format("in the other build: {}, {}", status_name(theirs.status), theirs.message));
  }
  return record;
}

}  // namespace

Record run_against(const Context& context, const Plan& plan, const WorkerOptions& options,
                   const RunCase& request, const WorkerClient::Tick& tick) {
  const PluginInfo& plugin = plan.experiment.plugin;
  const OtherBuild& other = *plan.other;
  const VariantInfo* variant = find_named(other.plugin.variants, request.current.variant);
  if (variant == nullptr || (variant->library == 0 && !other.has_own_workload))
    return {request.current, WorkerClient(context, options).run(request, tick), Comparison{}};

  RunCase ours = request;
  ours.measure.budget_s /= 4;  // For each round.
  const RunCase theirs = translate(ours, plugin, other.plugin);
  const WorkerOptions their_options{.gpu = options.gpu, .environment = other.environment};
  const auto their_library = static_cast<std::int64_t>(plugin.libraries.size() + variant->library);
  PairedComparison comparison(plan.options.threshold);
  bool one_by_one = false;
  while (!comparison.has_enough()) {
    std::array sides{Side{WorkerClient(context, options), ours},
                     Side{WorkerClient(context, their_options), theirs}};
    Round round = run_round(sides, one_by_one, tick);
    // As on a GPU that allows one process, or has memory for one.
    one_by_one |= round.was_crowded_out;
    if (round.was_crowded_out) continue;
    const bool is_disturbed = round.is_disturbed;
    Record record = record_of(request.current, std::move(round), their_library);
    if (record.against->times_s.empty()) return record;  // One of the builds has failed.
    is_disturbed ? comparison.add_disturbed(std::move(record)) : comparison.add(std::move(record));
  }
  Record record = comparison.take();
  if (one_by_one)
    record.outcome.add_remark("the builds ran one after the other, since they cannot run at once");
  return record;
}

}  // namespace assay::host
