#include "cli/case_labels.hpp"
#include "cli/commands.hpp"
#include "cli/one_case.hpp"
#include "cli/progress.hpp"
#include "cli/summary.hpp"
#include "cli/warnings.hpp"
#include "common/units.hpp"
#include "experiment/expand.hpp"
#include "results/machine.hpp"
#include "results/result_file.hpp"
#include "schedule/catalog.hpp"
#include "schedule/interrupt.hpp"
#include "schedule/rival.hpp"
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

// Runs the cases, and records each with what is known of the machine.
class Sweep {
 public:
  Sweep(const RunOptions& options, const Experiment& experiment, const std::vector<Case>& cases,
        std::optional<OtherBuild> other)
      : options_(options),
        experiment_(experiment),
        cases_(cases),
        worker_({.gpu = options.device, .in_process = options.in_process}),
        recorder_(experiment, cases.size(), describe(other), options.command_line,
                  options.destination) {
    if (other)
      rival_.emplace(experiment.plugin, std::move(*other), options.threshold,
                     WorkerOptions{.gpu = options.device});
  }

  // False if interrupted.
  bool run() {
    ProgressDisplay progress(experiment_.plugin, cases_);
    std::random_device entropy;
    sweep_id_ = std::uniform_int_distribution<std::uint64_t>(1)(entropy);
    try {
      for (const Case& current : cases_) run_case(current, progress);
    } catch (const Interrupted&) {
      return false;
    }
    return true;
  }

  Recorder& recorder() { return recorder_; }

 private:
  // A profiler that is attached to this process should see the case's work and no other.
  bool calibrates() const { return !options_.in_process; }

  Table describe(const std::optional<OtherBuild>& other) {
    std::vector<LibraryInfo> libraries = experiment_.plugin.libraries;
    if (other)
      libraries.insert(libraries.end(), other->plugin.libraries.begin(),
                       other->plugin.libraries.end());
    const bool needs_gpu =
        std::ranges::any_of(cases_, [&](const Case& current) { return on_gpu(current); });
    Table machine =
        describe_machine(libraries, needs_gpu ? worker_.describe_gpu(calibrates()) : GpuInfo{});
    const std::string warning = timer_warning(machine.get<Reals>("gpu_timer_error")[0]);
    if (!warning.empty()) notice(warning);
    return machine;
  }

  void run_case(const Case& current, ProgressDisplay& progress) {
    const auto tick = [&](const std::string& stage) {
      progress.tick(current, stage);
      if (stage != sampling_stage) recorder_.publish_if_due();  // Writing would disturb samples.
    };
    recorder_.publish_if_due();
    const RunCase request{experiment_.plugin.paths(), current, experiment_.measure,
                          experiment_.save, sweep_id_};
    Record record = rival_ ? rival_->compare(worker_, request, tick)
                           : Record{current, worker_.run(request, tick)};
    add_debug_hint(record.outcome, {options_.file}, options_, current);
    progress.finish(current, record.outcome);
    const Measurement& measured = record.outcome.measurement;
    for (const std::string& warning :
         card_warnings(join(measured.card.throttled_by, ","), measured.card.processes)) {
      progress.warn(warning);
    }
    const bool moves_bytes = measured.bytes > 0;
    recorder_.add(std::move(record));

    std::optional<double>& limit =
        on_gpu(current) ? recorder_.bandwidth().gpu : recorder_.bandwidth().host;
    if (moves_bytes && !limit && calibrates()) limit = worker_.measure_bandwidth(on_gpu(current));
  }

  bool on_gpu(const Case& current) const {
    return find_named(experiment_.plugin.variants, current.variant)->on_gpu();
  }

  const RunOptions& options_;
  const Experiment& experiment_;
  const std::vector<Case>& cases_;
  WorkerClient worker_;
  Recorder recorder_;
  std::optional<Rival> rival_;
  std::uint64_t sweep_id_ = 0;
};

int exit_status(const std::vector<Record>& records) {
  const auto has_verdict = [](const Record& record, Verdict verdict) {
    return record.against && record.against->verdict == verdict;
  };
  const auto failed = [&](const Record& record) {
    return is_fault(record.outcome.status) || has_verdict(record, Verdict::slower) ||
           has_verdict(record, Verdict::broken);
  };
  const auto skipped = [](const Record& record) {
    return record.outcome.status == Status::skipped;
  };
  const auto unpaired = [&](const Record& record) {
    return has_verdict(record, Verdict::unpaired);
  };
  if (std::ranges::any_of(records, failed) || std::ranges::all_of(records, skipped))
    return exit_failure;
  if (std::ranges::all_of(records, unpaired))
    fail("no case could be compared with the other build");
  return 0;
}

}  // namespace

int run_command(const RunOptions& options) {
  const Stopwatch watch;
  const Experiment experiment =
      read_experiment(options.file, find_plugins(options.plugin_dirs), options.overrides);
  std::vector<Case> cases = expand(experiment);
  select_case(cases, options);
  check_destination(options.destination);
  std::error_code ignored;
  if (std::filesystem::equivalent(options.file, options.destination.path, ignored)) {
    fail<UsageError>("-o names the experiment file itself");
  }
  if (!experiment.baseline.empty() && !contains(experiment.variants, experiment.baseline)) {
    notice(fmt::format("no speed-ups: the baseline, {}, is not being run", experiment.baseline));
  }
  std::optional<OtherBuild> other;
  if (options.against) other = find_other_build(experiment.plugin, *options.against);
  if (options.dry_run) {
    print_plan(experiment, cases);
    return 0;
  }

  if (!options.in_process) catch_interrupts();
  Sweep sweep(options, experiment, cases, std::move(other));
  const bool finished = sweep.run();
  Recorder& recorder = sweep.recorder();
  try {
    recorder.publish();
  } catch (const std::runtime_error&) {
    print(format_summary(recorder.results()));  // The figures at least are not lost.
    throw;
  }
  const std::string path = recorder.path();
  print(format_summary(path.empty() ? recorder.results() : read_results(path)));
  print(fmt::format("{} after {}; {}\n", finished ? "Finished" : "Interrupted",
                    format_duration(watch.seconds()),
                    path.empty() ? "without -o, no file was written" : "results are in " + path));
  return finished ? exit_status(recorder.records()) : exit_interrupted;
}

}  // namespace assay::host
