#include "engine/sweep/sweep.hpp"

#include "engine/sweep/resume.hpp"
#include "engine/sweep/scheduler.hpp"
#include "engine/workers/client.hpp"

namespace assay::host {
namespace {

Destination destination_of(const Context& context, Plan& plan) {
  const Shard& shard = plan.options.shard;
  Destination destination = plan.options.destination;
  destination.stem = plan.experiment.name;
  if (shard.count > 1) destination.stem += fmt::format(".shard-{}-of-{}", shard.index, shard.count);
  if (destination.resume && destination.path.empty())
    destination.path = find_resumable(destination.stem, plan, context.caller());
  return destination;
}

bool resumes(const Plan& plan, const fs::path& path) {
  return plan.options.destination.resume && fs::exists(path);
}

std::vector<Case> cases_left(const Context& context, const Plan& plan, const ResultBuilder& stored,
                             const fs::path& path) {
  std::vector<Case> left = plan.cases;
  if (!resumes(plan, path)) return left;
  std::erase_if(left, [&](const Case& one) { return !is_due(plan, stored, one.number); });
  context.notice(fmt::format("resuming {}: {} of {} cases are left to run", path.string(),
                             left.size(), plan.cases.size()));
  return left;
}

}  // namespace

SweepResult run_sweep(const Context& context, Plan& plan, CaseSource& source) {
  const bool is_planned = source.is_planned();
  const Destination destination = destination_of(context, plan);
  check_destination(destination, context.caller());
  for (const int device : plan.options.devices)
    if (plan.options.requires_gpu) require_gpu(context, plan.experiment.plugin, device);
  ResultWriter writer(destination, context.caller());
  ResultBuilder& stored = writer.contents();
  stored.attributes = plan.attributes;
  if (resumes(plan, writer.path())) stored = open_to_resume(writer.path(), plan);
  stored.attributes["inputs"] = manifest_text(plan.inputs.checksums());

  const auto set_count = [&](std::int64_t count) {
    stored.attributes["planned_cases"] = stored.attributes["sweep_cases"] = count;
  };
  if (!is_planned) set_count(unknown_count);
  const auto left =
      is_planned ? cases_left(context, plan, stored, writer.path()) : std::vector<Case>();
  const bool is_done = is_planned && left.empty() && stored.size() > 0;
  const auto early_end = is_done ? nullptr : run_cases(context, plan, source, writer, left);

  SweepResult result;
  try {
    try {
      if (early_end) std::rethrow_exception(early_end);
    } catch (const Stopped&) {
      result.was_stopped = true;
    }
    const bool is_newly_counted = !is_planned && !result.was_stopped;
    if (is_newly_counted) set_count(std::ssize(stored.numbers()));
    is_newly_counted ? writer.write() : writer.flush();
  } catch (const std::runtime_error& error) {
    if (!writer.last_write_failed()) writer.try_flush();
    result.failure = error.what();
  }
  result.results = stored.results();
  result.path = writer.path();
  return result;
}

std::vector<Case> cases_to_run(const Context& context, Plan& plan) {
  const Destination destination = destination_of(context, plan);
  if (!destination.resume) check_destination(destination, context.caller());
  const fs::path usual = default_path(destination.stem, 1);
  if (destination.path.empty() && !fs::exists(usual)) plan.files.write_results(usual);
  if (!resumes(plan, destination.path)) return plan.cases;
  const ResultBuilder stored = open_to_resume(destination.path, plan);
  return plan.experiment.is_tuned() ? plan.cases
                                    : cases_left(context, plan, stored, destination.path);
}

bool has_passed(const Plan& plan, const Table& cases) {
  if (plan.options.requires_gpu)
    std::ranges::for_each(cases.get<Texts>("message"), refuse_lost_gpu);
  const Names lost = plan.other ? lost_variants(plan.experiment, plan.other->plugin) : Names{};
  if (!lost.empty() && !plan.options.only_case)
    fail("only the other build has {}; if that is meant, name the rest with --variant", join(lost));
  if (cases.rows() == 0) return true;
  const auto& statuses = cases.get<Texts>("status");
  const Texts verdicts = cases.has("run_verdict") ? cases.get<Texts>("run_verdict") : Texts{};
  const auto are_all = [&](const Texts& cells, const char* name) {
    return std::cmp_equal(std::ranges::count(cells, name), cases.rows());
  };
  // A search outlives the faults of its candidates.
  const auto choices = cases.get_or<Texts>("run_choice", "");
  for (std::size_t row = 0; row < cases.rows(); ++row)
    if (choices[row].empty() && is_fault(status_named(statuses[row]))) return false;
  if (contains(verdicts, "slower") || contains(verdicts, "broken") || are_all(statuses, "skipped"))
    return false;
  if (are_all(verdicts, "unpaired")) fail("no case could be compared with the other build");
  return true;
}

}  // namespace assay::host
