// The commands that run an experiment, here or through Slurm.
#include "cli/commands.hpp"
#include "common/units.hpp"
#include "tuning/tuning.hpp"
#include "views/summary.hpp"

namespace assay::host {
namespace {

void print_plan(const Experiment& experiment, const std::vector<Case>& cases) {
  if (cases.empty()) {
    print("no cases to run\n");
    return;
  }
  const CaseLabels labels(experiment.plugin, cases);
  print(fmt::format("{}: {}\n\n", experiment.plugin.name, labels.constants()));
  for (const Case& current : cases)
    print(fmt::format("{:>4}  {}\n", current.number, labels.label(current)));
  print(fmt::format("\n{} case{}; nothing was run\n", cases.size(), cases.size() > 1 ? "s" : ""));
}

void print_searches(const Names& lines) {
  std::ranges::for_each(lines, print_line);
  print("\nnothing was run\n");
}

}  // namespace

int run_command(Terminal& terminal, const RunArguments& options) {
  const Stopwatch watch;
  const Context context = terminal.context();
  Plan plan = make_plan(context, options);
  const bool is_tuned = plan.experiment.is_tuned();
  if (options.dry_run) {
    is_tuned ? print_searches(describe_tuning(context, plan))
             : print_plan(plan.experiment, cases_to_run(context, plan));
    return 0;
  }
  if (options.in_process == nullptr) terminal.catch_interrupts();
  PlannedCases source(plan.cases);
  const auto [result, written, failures] =
      is_tuned ? run_tuning(context, plan) : TuningResult{run_sweep(context, plan, source), {}, {}};
  terminal.clear();
  print(format_summary(result.results) + (is_tuned ? "\n" : ""));
  if (!written.empty()) print_line("Wrote " + join(written, " and "));
  if (!result.failure.empty())
    fail("{}. Once that is mended, --resume goes on from the cases that were recorded",
         result.failure);
  print(fmt::format("{} after {}; {}\n", result.was_stopped ? "Interrupted" : "Finished",
                    format_duration(watch.seconds()),
                    result.path.empty() ? "without -o, no file was written"
                                        : "results are in " + result.path.string()));
  if (!failures.empty()) fail("{}", join(failures, "; "));
  if (!result.was_stopped) return has_passed(plan, result.results.cases) ? 0 : exit_failure;
  notice("--resume runs the rest");
  return exit_interrupted;
}

int submit_command(Terminal& terminal, const SubmitArguments& options) {
  const auto queued = [](const std::string& news) {
    print_line(news);
    std::fflush(stdout);
  };
  options.dry_run ? print(submission_scripts(terminal.context(), options))
                  : submit(terminal.context(), options, queued);
  return 0;
}

}  // namespace assay::host
