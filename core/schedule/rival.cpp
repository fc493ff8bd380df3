#include "schedule/rival.hpp"

#include "common/errors.hpp"
#include "schedule/rounds.hpp"

namespace assay::host {
namespace {

const ParameterInfo* counterpart(const ParameterInfo& parameter, const PluginInfo& plugin) {
  const ParameterInfo* found = find_named(plugin.parameters, parameter.name);
  return found != nullptr && found->type == parameter.type ? found : nullptr;
}

// Their samples beside ours. A jammed gate makes a build discard its earlier ones.
std::vector<double> align(const std::vector<double>& their_s, std::size_t count) {
  std::vector<double> aligned(count, not_a_number);
  std::copy_n(their_s.rbegin(), std::min(count, their_s.size()), aligned.rbegin());
  return aligned;
}

}  // namespace

Rival::Rival(const PluginInfo& ours, OtherBuild other, double threshold, WorkerOptions options)
    : ours_(ours), other_(std::move(other)), threshold_(threshold), options_(std::move(options)) {
  for (const ParameterInfo& parameter : ours.parameters) {
    const ParameterInfo* theirs = counterpart(parameter, other_.plugin);
    if (theirs == nullptr && parameter.library == 0) {
      notice(fmt::format("the other build has no {} parameter '{}', and runs without it",
                         type_name(parameter.type), parameter.name));
    } else if (theirs != nullptr && theirs->default_value != parameter.default_value) {
      notice(fmt::format("the builds have different defaults for '{}'; both are given this one's",
                         parameter.name));
    }
  }
}

Record Rival::compare(const RunCase& request, const WorkerClient::Tick& tick) const {
  const VariantInfo* variant = find_named(other_.plugin.variants, request.current.variant);
  if (variant == nullptr || (variant->library == 0 && !other_.has_own_workload)) {
    return {request.current, WorkerClient(options_).run(request, tick), Comparison{}};
  }
  RunCase each_round = request;
  each_round.measure.budget_s /= 4;
  Rounds rounds(threshold_);
  bool one_by_one = false;
  while (!rounds.are_enough()) {
    PairOutcome pair = run_round(each_round, one_by_one, tick);
    // As on a GPU that allows one process, or has memory for one.
    one_by_one |= pair.was_crowded_out;
    if (pair.was_crowded_out) continue;
    const bool is_disturbed = pair.is_disturbed;
    Record round = record_of(request, std::move(pair));
    if (round.against->times_s.empty()) return round;  // One of the builds has failed.
    is_disturbed ? rounds.add_disturbed(std::move(round)) : rounds.add(std::move(round));
  }
  Record record = rounds.take();
  if (one_by_one)
    record.outcome.add_remark("the builds ran one after the other, since they cannot run at once");
  return record;
}

PairOutcome Rival::run_round(const RunCase& request, bool one_by_one,
                             const WorkerClient::Tick& tick) const {
  WorkerClient our_worker(options_);
  WorkerClient their_worker({.gpu = options_.gpu, .environment = other_.environment});
  return (one_by_one ? run_one_by_one : run_in_turns)({our_worker, request},
                                                      {their_worker, translate(request)}, tick);
}

Record Rival::record_of(const RunCase& request, PairOutcome pair) const {
  const Outcome& theirs = pair.theirs;
  Record record{request.current, std::move(pair.ours), Comparison{}};
  Comparison& against = *record.against;
  against.status = theirs.status;
  against.machine = static_cast<std::int64_t>(
      ours_.libraries.size() +
      find_named(other_.plugin.variants, request.current.variant)->library);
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

RunCase Rival::translate(const RunCase& request) const {
  RunCase theirs = request;
  theirs.paths = other_.plugin.paths();
  theirs.save.clear();
  theirs.writes_files = false;
  theirs.current.parameters.clear();
  for (const ParameterInfo& parameter : other_.plugin.parameters) {
    const ParameterInfo* mine = counterpart(parameter, ours_);
    theirs.current.parameters.push_back(
        mine != nullptr ? request.current.parameters[mine - ours_.parameters.data()]
                        : parameter.default_value);
  }
  return theirs;
}

}  // namespace assay::host
