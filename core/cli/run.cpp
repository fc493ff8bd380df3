// The commands that run an experiment, here or through Slurm.
#include "cli/commands.hpp"
#include "common/units.hpp"
#include "engine/sweep/sweep.hpp"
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

}  // namespace

int run_command(Terminal& terminal, const RunArguments& options) {
  const Stopwatch watch;
  const Context context = terminal.context();
  Plan plan = make_plan(context, options);
  if (options.dry_run) {
    print_plan(plan.experiment, cases_to_run(context, plan));
    return 0;
  }
  if (options.in_process == nullptr) terminal.catch_interrupts();
  PlannedCases source(plan.cases);
  const SweepResult result = run_sweep(context, plan, source);
  terminal.clear();
  print(format_summary(result.results));
  if (!result.failure.empty())
    fail("{}. Once that is mended, --resume goes on from the cases that were recorded",
         result.failure);
  print(fmt::format("{} after {}; {}\n", result.was_stopped ? "Interrupted" : "Finished",
                    format_duration(watch.seconds()),
                    result.path.empty() ? "without -o, no file was written"
                                        : "results are in " + result.path.string()));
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
