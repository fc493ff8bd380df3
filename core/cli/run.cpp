#include "cli/case_labels.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/summary.hpp"
#include "common/units.hpp"
#include "experiment/expand.hpp"
#include "results/machine.hpp"
#include "results/result_file.hpp"
#include "schedule/catalog.hpp"
#include "schedule/interrupt.hpp"
#include "schedule/worker_client.hpp"

#include <random>

namespace assay::host {
namespace {

void print_plan(const Experiment& experiment, const std::vector<Case>& cases) {
  const CaseLabels labels(experiment.plugin, cases);
  print(fmt::format("{}: {}\n\n", experiment.plugin.name, labels.constants()));
  for (const Case& current : cases) {
    print(fmt::format("{:>4}  {}\n", current.number, labels.label(current)));
  }
  print(fmt::format("\n{} case{}; nothing was run\n", cases.size(), cases.size() > 1 ? "s" : ""));
}

bool needs_gpu(const Experiment& experiment) {
  return std::any_of(experiment.variants.begin(), experiment.variants.end(), [&](auto& name) {
    return find_named(experiment.plugin.variants, name)->on_gpu();
  });
}

// False if interrupted.
bool run_cases(const Experiment& experiment, const std::vector<Case>& cases, WorkerClient& worker,
               Recorder& recorder) {
  ProgressDisplay progress(experiment.plugin, cases);
  std::random_device entropy;
  const auto sweep_id = std::uniform_int_distribution<std::uint64_t>(1)(entropy);
  try {
    for (const Case& current : cases) {
      const auto tick = [&](const std::string& stage) {
        progress.tick(current, stage);
        if (stage != sampling_stage) recorder.publish_if_due();  // Writing would disturb samples.
      };
      recorder.publish_if_due();
      Outcome outcome = worker.run(
          {experiment.plugin.path, current, experiment.measure, experiment.save, sweep_id}, tick);
      progress.finish(current, outcome);
      recorder.add({current, std::move(outcome)});
    }
  } catch (const Interrupted&) {
    return false;
  }
  return true;
}

int exit_status(const std::vector<Record>& records) {
  const auto faulty = [](const Record& record) { return is_fault(record.outcome.status); };
  const auto skipped = [](const Record& record) {
    return record.outcome.status == Status::skipped;
  };
  const bool failed = std::any_of(records.begin(), records.end(), faulty) ||
                      std::all_of(records.begin(), records.end(), skipped);
  return failed ? exit_failure : 0;
}

}  // namespace

int run_command(const RunOptions& options) {
  const Stopwatch watch;
  const Experiment experiment =
      read_experiment(options.file, find_plugins(options.plugin_dirs), options.overrides);
  const std::vector<Case> cases = expand(experiment);
  check_destination(options.destination);
  std::error_code ignored;
  if (std::filesystem::equivalent(options.file, options.destination.path, ignored)) {
    fail<UsageError>("-o names the experiment file itself");
  }
  if (!experiment.baseline.empty() && !contains(experiment.variants, experiment.baseline)) {
    notice(fmt::format("no speed-ups: the baseline, {}, is not being run", experiment.baseline));
  }
  if (options.dry_run) {
    print_plan(experiment, cases);
    return 0;
  }

  catch_interrupts();
  WorkerClient worker({.gpu = options.device});
  const GpuInfo gpu = needs_gpu(experiment) ? worker.describe_gpu() : GpuInfo{};
  Recorder recorder(experiment, cases.size(), describe_machine(experiment.plugin, gpu),
                    options.command_line, options.destination);
  const bool finished = run_cases(experiment, cases, worker, recorder);
  try {
    recorder.publish();
  } catch (const std::runtime_error&) {
    print(format_summary(recorder.results()));  // The figures at least are not lost.
    throw;
  }
  print(format_summary(read_results(recorder.path())));
  print(fmt::format("{} after {}; results are in {}\n", finished ? "Finished" : "Interrupted",
                    format_duration(watch.seconds()), recorder.path().string()));
  return finished ? exit_status(recorder.records()) : exit_interrupted;
}

}  // namespace assay::host
