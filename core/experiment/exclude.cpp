#include "experiment/expand.hpp"

#include <map>
#include <set>

namespace assay::host {
namespace {

bool accepts(const Setting& wanted, const Value& value) {
  return std::ranges::binary_search(wanted.values, value);
}

}  // namespace

void note_picked_settings(Experiment& experiment) {
  std::map<std::string, std::set<Value>> given;
  const auto note = [&](const Settings& settings) {
    for (const Setting& setting : settings)
      given[setting.name].insert(setting.values.begin(), setting.values.end());
  };
  if (experiment.exclude.empty()) return;
  note(experiment.sweep);
  note(experiment.tune.over);
  std::ranges::for_each(experiment.cases, note);
  for (Exclusion& exclusion : experiment.exclude) {
    for (const Setting& wanted : exclusion.settings) {
      const std::set<Value>& values = given[wanted.name];
      if (std::ranges::any_of(wanted.values, [&](auto& value) { return values.contains(value); }))
        exclusion.as_written.push_back(wanted.name);
    }
  }
}

std::vector<OpenRule> open_rules(const Experiment& experiment, const Case& current) {
  std::vector<OpenRule> rules;
  for (const Exclusion& exclusion : experiment.exclude) {
    if (!exclusion.any_variant && !contains(exclusion.variants, current.variant)) continue;
    const auto is_anothers = [&](const Setting& wanted) {
      return find_named(experiment.tune.over, wanted.name) != nullptr &&
             !experiment.searches(current.variant, wanted.name);
    };
    if (std::ranges::any_of(exclusion.settings, is_anothers)) continue;
    std::vector<const Setting*> open;
    const auto may_match = [&](const Setting& wanted) {
      const Value value = value_named(experiment.plugin, current, wanted.name);
      if (accepts(wanted, value)) return true;
      const ParameterInfo* parameter = find_named(experiment.plugin.parameters, wanted.name);
      if (parameter == nullptr || (is_set(value) && value != parameter->default_value) ||
          contains(exclusion.as_written, wanted.name))
        return false;
      open.push_back(&wanted);
      return true;
    };
    if (!std::ranges::all_of(exclusion.settings, may_match)) continue;
    if (open.empty()) return {OpenRule{}};
    OpenRule& rule = rules.emplace_back();
    for (const Setting* wanted : open) rule.conditions.push_back({wanted->name, wanted->values});
  }
  return rules;
}

bool is_excluded(const Experiment& experiment, const Case& current, const Resolver& resolve) {
  const std::vector<OpenRule> rules = open_rules(experiment, current);
  if (rules.empty()) return false;
  if (rules[0].conditions.empty()) return true;
  if (!resolve) return false;
  const PluginInfo& plugin = experiment.plugin;
  std::vector<Value> values = resolve(plugin, current);
  // Every machine must come to the same list of cases.
  for (std::size_t index = 0; index < values.size(); ++index)
    if (plugin.parameters[index].is(ASSAY_THREADS)) values[index] = current.parameters[index];
  return std::ranges::any_of(rules, [&](auto& rule) { return rule.matches(plugin, values); });
}

}  // namespace assay::host
