#include "schedule/rival.hpp"

#include "common/errors.hpp"
#include "schedule/pairing.hpp"

namespace assay::host {
namespace {

const ParameterInfo* counterpart(const ParameterInfo& parameter, const PluginInfo& plugin) {
  const ParameterInfo* found = find_named(plugin.parameters, parameter.name);
  return found != nullptr && found->type == parameter.type ? found : nullptr;
}

Comparison pair_up(const Outcome& ours, const Outcome& theirs, double threshold) {
  Comparison comparison;
  comparison.status = theirs.status;
  if (theirs.status != Status::ok) return comparison;
  const std::vector<double>& our_s = ours.measurement.times_s;
  const std::vector<double>& their_s = theirs.measurement.times_s;
  comparison.median_s = summarize(their_s).median;
  if (ours.status != Status::ok) {
    comparison.verdict = Verdict::broken;
    return comparison;
  }
  // A jammed gate makes a build discard its earlier samples.
  comparison.times_s.assign(our_s.size(), not_a_number);
  std::vector<double> ratios;
  for (std::size_t back = 1; back <= std::min(our_s.size(), their_s.size()); ++back) {
    const std::size_t sample = our_s.size() - back;
    comparison.times_s[sample] = their_s[their_s.size() - back];
    ratios.push_back(our_s[sample] / comparison.times_s[sample]);
  }
  comparison.ratio = summarize(std::move(ratios));
  comparison.verdict = judge(comparison.ratio, threshold);
  return comparison;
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
  auto [ours, theirs] =
      run_in_turns({worker, request}, {worker_, translate(request)}, threshold_, tick);
  Comparison comparison = pair_up(ours, theirs, threshold_);
  comparison.machine = static_cast<std::int64_t>(ours_.libraries.size() + variant->library);
  if (ours.status == Status::ok && theirs.status != Status::ok) {
    ours.message += fmt::format("{}in the other build: {}, {}", ours.message.empty() ? "" : "; ",
                                status_name(theirs.status), theirs.message);
  }
  return {request.current, std::move(ours), std::move(comparison)};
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
