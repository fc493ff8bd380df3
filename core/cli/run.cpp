#include "cli/case_labels.hpp"
#include "cli/commands.hpp"
#include "cli/one_case.hpp"
#include "cli/summary.hpp"
#include "cli/sweep.hpp"
#include "common/units.hpp"
#include "experiment/expand.hpp"
#include "results/result_file.hpp"
#include "schedule/catalog.hpp"
#include "schedule/interrupt.hpp"

#include <fnmatch.h>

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

// Those that the experiment would run in the other build, and this one lacks.
Names lost_variants(const Experiment& experiment, const PluginInfo& other) {
  Names lost;
  for (const VariantInfo& variant : other.variants) {
    const auto selects = [&](const std::string& pattern) {
      if (other.preferred(pattern) == &variant)
        return experiment.plugin.preferred(pattern) == nullptr;
      return fnmatch(pattern.c_str(), variant.name.c_str(), 0) == 0;
    };
    if (find_named(experiment.plugin.variants, variant.name) == nullptr &&
        std::ranges::any_of(experiment.variant_patterns, selects)) {
      lost.push_back(variant.name);
    }
  }
  return lost;
}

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
  const Names lost = other ? lost_variants(experiment, other->plugin) : Names{};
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
  if (!finished) return exit_interrupted;
  if (!lost.empty() && !options.only_case) {
    fail("only the other build has {}; if that is meant, name the rest with --variant", join(lost));
  }
  return exit_status(recorder.records());
}

}  // namespace assay::host
