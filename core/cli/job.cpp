#include "cli/job.hpp"

#include "cli/one_case.hpp"
#include "common/system.hpp"
#include "experiment/expand.hpp"
#include "results/archive.hpp"

#include <random>

namespace assay::host {
namespace {

// The flags that make a run another kind of study, rather than a changed one.
std::string mode_of(const RunOptions& options) {
  Names flags;
  if (options.overrides.quick) flags.emplace_back("--quick");
  if (options.only_case) flags.push_back(fmt::format("--case {}", *options.only_case));
  if (options.against) flags.push_back(fmt::format("--against, to {:g}%", 100 * options.threshold));
  return flags.empty() ? "plain" : join(flags, " ");
}

std::int64_t random_sweep_id() {
  std::random_device entropy;
  return std::uniform_int_distribution<std::int64_t>(1)(entropy);
}

}  // namespace

Job prepare_job(const RunOptions& options) {
  Experiment experiment =
      read_experiment(options.file, find_plugins(options.plugin_dirs), options.overrides);
  std::vector<Case> cases = expand(experiment);
  select_case(cases, options);
  if (is_same_file(options.file, options.destination.path)) {
    fail<UsageError>("-o names the experiment file itself");
  }
  if (!experiment.baseline.empty() && !contains(experiment.variants, experiment.baseline)) {
    notice(fmt::format("no speed-ups: the baseline, {}, is not being run", experiment.baseline));
  }
  std::optional<OtherBuild> other;
  if (options.against)
    other = find_other_build(experiment.plugin, *options.against, options.shares_libraries);
  Binaries binaries;
  binaries.add("the plugin", experiment.plugin);
  if (other) binaries.add("the other build", other->plugin, other->environment);

  InputFiles inputs(std::filesystem::path(options.file).parent_path());
  Manifest plan = plan_of(experiment, cases, inputs);
  if (inputs.includes(options.destination.path)) {
    fail<UsageError>("-o names {}, which the experiment reads", options.destination.path.string());
  }
  plan["the mode"] = mode_of(options);
  const std::int64_t sweep_cases = std::ssize(cases);
  if (options.shard.count > 1) keep_shard(cases, options.shard);
  Attributes attributes{{"name", experiment.name},
                        {"description", experiment.description},
                        {"experiment", experiment.text},
                        {"baseline", experiment.baseline},
                        {"command", options.command_line},
                        {"started", utc_now()},
                        {"planned_cases", std::ssize(cases)},
                        {"sweep_cases", sweep_cases},
                        {"sweep_id", random_sweep_id()},
                        {"shard", options.shard.index},
                        {"shards", options.shard.count},
                        {"plan", manifest_text(plan)},
                        {"binaries", manifest_text(binaries.manifest)}};
  return {std::move(experiment), std::move(cases),  std::move(other),
          std::move(binaries),   std::move(inputs), std::move(attributes)};
}

}  // namespace assay::host
