#include "engine/against/against.hpp"

#include "engine/against/paired_comparison.hpp"
#include "engine/against/round.hpp"

namespace assay::host {
namespace {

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
