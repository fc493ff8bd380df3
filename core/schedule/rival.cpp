#include "schedule/rival.hpp"

#include "common/errors.hpp"
#include "schedule/pairing.hpp"

#include <cmath>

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

void judge_pairs(Record& record, double threshold) {
  Comparison& against = *record.against;
  std::vector<double> their_s;
  std::vector<double> ratios;
  for (std::size_t pair = 0; pair < against.times_s.size(); ++pair) {
    if (std::isnan(against.times_s[pair])) continue;
    their_s.push_back(against.times_s[pair]);
    ratios.push_back(record.outcome.measurement.times_s[pair] / their_s.back());
  }
  against.median_s = summarize(std::move(their_s)).median;
  against.ratio = summarize(std::move(ratios));
  against.verdict = judge(against.ratio, threshold);
}

void append_samples(Record& record, const Record& more) {
  const auto append = [](std::vector<double>& to, const std::vector<double>& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  Measurement& measured = record.outcome.measurement;
  for (const Phase& phase : more.outcome.measurement.phases) {
    if (find_named(measured.phases, phase.name) == nullptr)
      measured.phases.push_back({phase.name, {}});
    std::vector<double>& times_s = find_named(measured.phases, phase.name)->times_s;
    times_s.resize(measured.times_s.size(), not_a_number);
    append(times_s, phase.times_s);
  }
  append(measured.times_s, more.outcome.measurement.times_s);
  append(record.against->times_s, more.against->times_s);
}

// Where its memory happens to lie makes one process a few percent faster than another of the same
// build, however many samples are taken.
bool needs_other_processes(const Summary& ratio, double threshold) {
  constexpr double luck = 0.05;
  return !std::isnan(ratio.ci_low) && ratio.median > 1 + threshold / 2 &&
         ratio.ci_low < 1 + threshold + luck;
}

}  // namespace

Rival::Rival(const PluginInfo& ours, OtherBuild other, double threshold,
             const WorkerOptions& options)
    : ours_(ours), other_(std::move(other)), threshold_(threshold), worker_(options) {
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

Record Rival::compare(WorkerClient& worker, const RunCase& request,
                      const WorkerClient::Tick& tick) {
  const VariantInfo* variant = find_named(other_.plugin.variants, request.current.variant);
  if (variant == nullptr || (variant->library == 0 && !other_.has_own_workload)) {
    return {request.current, worker.run(request, tick), Comparison{}};
  }
  constexpr int further_rounds = 2;
  Record record = run_round(worker, request, tick);
  if (!needs_other_processes(record.against->ratio, threshold_)) return record;
  for (int round = 0; round < further_rounds; ++round) {
    worker.close();
    worker_.close();
    Record more = run_round(worker, request, tick);
    if (more.against->times_s.empty()) return more;  // One of the builds has failed.
    append_samples(record, more);
  }
  judge_pairs(record, threshold_);
  return record;
}

Record Rival::run_round(WorkerClient& worker, const RunCase& request,
                        const WorkerClient::Tick& tick) {
  auto [ours, theirs] =
      run_in_turns({worker, request}, {worker_, translate(request)}, threshold_, tick);
  Record record{request.current, std::move(ours), Comparison{}};
  Comparison& against = *record.against;
  against.status = theirs.status;
  against.machine = static_cast<std::int64_t>(
      ours_.libraries.size() +
      find_named(other_.plugin.variants, request.current.variant)->library);
  const bool ours_is_ok = record.outcome.status == Status::ok;
  if (theirs.status == Status::ok && ours_is_ok) {
    against.times_s = align(theirs.measurement.times_s, record.outcome.measurement.times_s.size());
    judge_pairs(record, threshold_);
  } else if (theirs.status == Status::ok) {
    against.median_s = summarize(theirs.measurement.times_s).median;
    against.verdict = Verdict::broken;
  } else if (ours_is_ok) {
    std::string& message = record.outcome.message;
    message += fmt::format("{}in the other build: {}, {}", message.empty() ? "" : "; ",
                           status_name(theirs.status), theirs.message);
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
