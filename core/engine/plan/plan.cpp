#include "engine/plan/plan.hpp"

#include "engine/plugins/catalog.hpp"
#include "experiment/expand.hpp"
#include "store/builder.hpp"

#include <random>

namespace assay::host {
namespace {

// The flags that make a run another kind of study, rather than a changed one.
std::string mode_of(const RunOptions& options) {
  Names flags;
  if (options.overrides.quick) flags.emplace_back("--quick");
  if (options.overrides.explains) flags.emplace_back("--explain");
  if (options.only_case) flags.push_back(fmt::format("--case {}", *options.only_case));
  if (options.against) flags.push_back(fmt::format("--against, to {:g}%", 100 * options.threshold));
  return flags.empty() ? "plain" : join(flags, " ");
}

std::string booleans_of(const PluginInfo& plugin) {
  Names names;
  for (const ParameterInfo& parameter : plugin.parameters)
    if (parameter.type == Type::boolean) names.push_back(parameter.name);
  return join(names, ",");
}

std::int64_t random_sweep_id() {
  std::random_device entropy;
  return std::uniform_int_distribution<std::int64_t>(1)(entropy);
}

std::vector<Case> cases_of(const Context& context, const Experiment& experiment) {
  WorkerClient worker(context);
  const Resolver resolve = [&](const PluginInfo& /*plugin*/, const Case& current) {
    return worker.run(request_to_resolve(experiment, current)).parameters;
  };
  return experiment.is_tuned() ? expand_untuned(experiment, resolve) : expand(experiment, resolve);
}

void check_tunable(const RunOptions& options) {
  if (options.shard.count > 1) throw UsageError(no_shards_of_search);
  if (options.against || options.only_case || options.in_process != nullptr)
    throw UsageError(
        "a search has no list of cases for --against, --case or --in-process; fix each tuned "
        "parameter with --set");
}

// The libraries that a plugin links may rightly differ between a cluster's nodes.
Manifest own_binaries(Manifest binaries) {
  std::erase_if(binaries, [](const auto& entry) { return !entry.first.ends_with("'s binary"); });
  return binaries;
}

void require_as_submitted(Manifest snapshot, InputFiles& inputs, const Binaries& binaries) {
  Names changes = inputs.changes_since(read_manifest(snapshot["inputs"]));
  append(changes, changes_between(read_manifest(snapshot["binaries"]),
                                  own_binaries(binaries.manifest), "none"));
  if (changes.empty()) return;
  fail<UsageError>("since the job was submitted, {}. Undo that, or submit it again",
                   join(changes, "; "));
}

}  // namespace

RunCase request_to_resolve(const Experiment& experiment, const Case& current) {
  RunCase request{experiment.plugin.paths(), current, experiment.measure, {}, 0, Purpose::resolve};
  request.inputs = experiment.inputs;
  return request;
}

Plan make_plan(const Context& context, const RunOptions& options) {
  Manifest snapshot;
  Overrides overrides = options.overrides;
  if (!options.submitted.empty()) {
    snapshot = read_manifest(read_bytes(options.submitted));
    overrides.text = snapshot["experiment"];
  }
  std::optional<Catalog> catalog(std::in_place, context, options.plugin_dirs);
  Experiment experiment = read_experiment(
      options.file, [&](const std::string& name) { return catalog->get(name); }, overrides);
  catalog.reset();
  for (const std::string& text : experiment.notices) context.notice(text);
  if (experiment.is_tuned()) check_tunable(options);
  InputFiles inputs(fs::path(options.file).parent_path());
  std::vector<Case> cases = cases_of(context, experiment);
  select_case(cases, options);
  FileGuard files(overrides.root);
  files.read(options.file, "the experiment");
  for (const FileInput& input : experiment.inputs)
    files.read(input.path, "input '" + input.name + "'");
  files.add(experiment.plugin, cases);
  if (!experiment.is_tuned() && !experiment.baseline.empty() &&
      !contains(experiment.variants, experiment.baseline)) {
    context.notice(
        fmt::format("no speed-ups: the baseline, {}, is not being run", experiment.baseline));
  }
  std::optional<OtherBuild> other;
  if (options.against) other = find_other_build(context, experiment.plugin, options);
  Binaries binaries;
  binaries.add(context, "the plugin", experiment.plugin);
  if (other) binaries.add(context, "the other build", other->plugin, other->environment);
  for (const WatchedFile& binary : binaries.files) files.read(binary.path(), "a library");
  files.write_results(options.destination.path);
  for (const std::string& path : experiment.tune.write) files.write(path, "the winners' file");

  Manifest plan = describe_plan(experiment, cases, inputs);
  if (!snapshot.empty()) require_as_submitted(snapshot, inputs, binaries);
  plan["the mode"] = mode_of(options);
  const std::int64_t sweep_cases = std::ssize(cases);
  if (options.shard.count > 1) keep_shard(cases, options.shard);
  Attributes attributes{{"name", experiment.name},
                        {"description", experiment.description},
                        {"experiment", experiment.text},
                        {"baseline", experiment.baseline},
                        {"booleans", booleans_of(experiment.plugin)},
                        {"command", options.command_line},
                        {"started", utc_now()},
                        {"planned_cases", std::ssize(cases)},
                        {"sweep_cases", sweep_cases},
                        {"sweep_id", random_sweep_id()},
                        {"shard", options.shard.index},
                        {"shards", options.shard.count},
                        {"plan", manifest_text(plan)},
                        {"binaries", manifest_text(binaries.manifest)}};
  if (experiment.is_tuned()) {
    attributes["tuned"] = join(names_of(experiment.tune.over), ",");
    attributes["objective"] = objective_of(experiment.tune);
  }
  return {options,          std::move(experiment), std::move(cases),
          std::move(other), std::move(binaries),   std::move(inputs),
          std::move(files), std::move(attributes)};
}

std::string snapshot_of(const Plan& plan) {
  return manifest_text({{"experiment", plan.experiment.text},
                        {"inputs", manifest_text(plan.inputs.checksums())},
                        {"binaries", manifest_text(own_binaries(plan.binaries.manifest))}});
}

}  // namespace assay::host
