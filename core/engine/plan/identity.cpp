#include "engine/plan/identity.hpp"

#include "store/anonymous.hpp"

#include <map>

namespace assay::host {
namespace {

// A long list keeps its start, and a checksum of the whole.
std::string abridged(const Names& values) {
  std::string all = join(values);
  if (all.size() <= 100) return all;
  return fmt::format("{}... ({} in all, {})", excerpt(all), values.size(), text_checksum(all));
}

void describe_cases(const PluginInfo& plugin, const std::vector<Case>& cases, InputFiles& inputs,
                    Manifest& plan) {
  std::vector<std::string> rows(cases.size());  // Which value each case has of each setting.
  const auto describe = [&](const std::string& name, auto value_of, auto text_of) {
    std::map<Value, std::size_t> numbers;
    Names texts;  // Of the values, as they first appear.
    for (std::size_t row = 0; row < cases.size(); ++row) {
      const Value value = value_of(cases[row]);
      const auto [entry, is_new] = numbers.try_emplace(value, texts.size());
      if (is_new) texts.push_back(text_of(value));
      rows[row] += std::to_string(entry->second) + ',';
    }
    plan[name] = abridged(texts);
  };
  describe(
      "variant", [](const Case& one) { return one.variant; }, to_text);
  describe(
      "seed", [](const Case& one) { return one.seed; }, to_text);
  // By name, and without the defaults, so that a plugin's new parameter changes nothing.
  std::map<std::string, std::size_t> indices;
  for (const ParameterInfo& parameter : plugin.parameters)
    indices.emplace(parameter.name, indices.size());
  for (const auto& entry : indices) {
    const ParameterInfo& parameter = plugin.parameters[entry.second];
    const auto value_of = [&](const Case& one) { return one.parameters[entry.second]; };
    const auto is_default = [&](const Case& one) {
      return value_of(one) == parameter.default_value;
    };
    if (parameter.is(ASSAY_INPUT_PATH) && is_set(parameter.default_value) &&
        std::ranges::any_of(cases, is_default))
      inputs.note(to_text(parameter.default_value));
    if (std::ranges::all_of(cases, is_default)) continue;
    describe(parameter.name, value_of, [&](const Value& value) {
      if (parameter.is(ASSAY_INPUT_PATH) && is_set(value)) inputs.note(to_text(value));
      return inputs.portable(parameter, value);
    });
  }
  plan["the list of cases"] = fmt::format("{} ({})", cases.size(), text_checksum(join(rows, ";")));
}

// Without its limits, so that a resumed search can be given more.
void describe_tune(const Experiment& experiment, InputFiles& inputs, Manifest& plan) {
  const Tune& tune = experiment.tune;
  plan["what is tuned"] = join(names_of(tune.over));
  for (const Setting& setting : tune.over) {
    const ParameterInfo& parameter = *find_named(experiment.plugin.parameters, setting.name);
    Names texts;
    for (const Value& value : setting.values) texts.push_back(inputs.portable(parameter, value));
    plan["tune.over." + setting.name] = abridged(texts);
  }
  Names rules;
  for (const Node& rule : tune.where) rules.push_back(rule.text);
  for (const Exclusion& rule : experiment.exclude) {
    std::string& text = rules.emplace_back("not " + join(rule.variants, " "));
    for (const Setting& setting : rule.settings)
      for (const Value& value : setting.values) text += " " + setting.name + "=" + to_text(value);
  }
  plan["tune.where"] = abridged(rules);
  plan["tune.strategy"] = tune.strategy;
  plan["the objective"] = objective_of(tune);
  plan["what is searched"] = join(experiment.variants);
}

}  // namespace

std::string objective_of(const Tune& tune) {
  return (tune.maximizes ? "maximize " : "minimize ") + tune.objective;
}

Manifest describe_plan(const Experiment& experiment, const std::vector<Case>& cases,
                       InputFiles& inputs) {
  const Measure& measure = experiment.measure;
  Manifest plan{{"plugin", experiment.plugin.name},
                {"measure.min_samples", std::to_string(measure.min_samples)},
                {"measure.max_samples", std::to_string(measure.max_samples)},
                {"measure.precision", fmt::format("{:g}%", 100 * measure.precision)},
                {"measure.budget", fmt::format("{:g}s", measure.budget_s)},
                {"measure.cache", measure.cold_cache ? "cold" : "warm"}};
  if (!measure.new_inputs) plan["measure.inputs"] = "same";
  if (!measure.retakes) plan["measure.disturbed"] = "keep";
  if (!measure.probes.empty()) plan["measure.probes"] = join(measure.probes);
  if (!measure.counters.empty()) plan["measure.counters"] = join(measure.counters);
  if (!experiment.baseline.empty()) plan["the baseline"] = experiment.baseline;
  for (const FileInput& input : experiment.inputs) {
    inputs.note(input.path);
    plan["inputs." + input.name] =
        inputs.portable(input.path) + (input.tensor.empty() ? "" : ":" + input.tensor);
  }
  Names saved = experiment.save;
  std::ranges::sort(saved);
  if (!saved.empty()) plan["what is saved"] = join(saved);
  if (experiment.is_tuned()) describe_tune(experiment, inputs, plan);
  describe_cases(experiment.plugin, cases, inputs, plan);
  return plan;
}

std::string key_of(const PluginInfo& plugin, const Case& current, InputFiles& inputs) {
  Manifest content{{"variant", current.variant}, {"seed", std::to_string(current.seed)}};
  for (std::size_t index = 0; index < plugin.parameters.size(); ++index) {
    const ParameterInfo& parameter = plugin.parameters[index];
    const Value& value = current.parameters[index];
    if (value == parameter.default_value) continue;
    // From another folder, the same path is spelt otherwise.
    std::string text = inputs.portable(parameter, value);
    if (text != to_text(parameter.default_value) || text.empty())
      content[parameter.name] = std::move(text);
  }
  return text_checksum(manifest_text(content));
}

void Binaries::add(const Context& context, const std::string& owner, const PluginInfo& plugin,
                   const Environment& environment) {
  Names added;
  // What is given as source is known by that, since no two compilations need give the same bytes.
  for (const LibraryInfo& library : plugin.libraries) {
    Names parts;
    for (const std::string& path : library.files())
      parts.push_back(files.emplace_back(path).checksum());
    added.push_back(parts.size() == 1 ? parts[0] : text_checksum(join(parts)));
  }
  append(libraries, plugin.libraries);
  append(checksums, added);
  for (const std::string& path : plugin.kernel_files())
    added.push_back(files.emplace_back(path).checksum());
  manifest[owner + "'s binary"] = join(added, " with ");
  for (const LibraryInfo& library : plugin.libraries) {
    if (library.sources.empty()) continue;
    const std::string tools = without_own_paths(library.compiler + " " + library.compiler_flags);
    manifest[fmt::format("{}'s toolchain for {}", owner,
                         fs::path(library.sources[0]).filename().string())] = tools;
    added.push_back(text_checksum(tools));
  }
  for (const fs::path& library : linked_libraries(context, plugin.paths(), environment)) {
    added.push_back(files.emplace_back(library).checksum());
    manifest[fmt::format("{}'s {}", owner, library.filename().string())] = added.back();
  }
  std::ranges::sort(added);
  builds.resize(libraries.size(), text_checksum(join(added)));
}

Names plan_changes(const Attributes& before, const Attributes& after) {
  Manifest was = read_manifest(before.text("plan"));
  Manifest is = read_manifest(after.text("plan"));
  const Names all = changes_between(was, is, "unset");
  for (Manifest* plan : {&was, &is}) plan->erase("the list of cases");  // It follows from most.
  const Names causes = changes_between(was, is, "unset");
  return causes.empty() ? all : causes;
}

Names binary_changes(const Attributes& before, const Attributes& after) {
  return changes_between(read_manifest(before.text("binaries")),
                         read_manifest(after.text("binaries")), "none");
}

std::string shard_text(const Attributes& attributes) {
  return fmt::format("{}/{}", attributes.number("shard"), attributes.number("shards"));
}

}  // namespace assay::host
