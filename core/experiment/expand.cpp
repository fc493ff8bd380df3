#include "experiment/expand.hpp"

#include "experiment/scalars.hpp"

#include <climits>
#include <map>
#include <span>

namespace assay::host {
namespace {

struct Given {
  const Value* value;
  const Location* at;
};
using Combination = std::map<std::string_view, Given>;

// The most text that these settings can put into one case.
std::size_t text_bytes(const Settings& settings) {
  std::size_t total = 0;
  for (const Setting& setting : settings) {
    std::size_t longest = 0;
    for (const Value& value : setting.values)
      if (const auto* text = std::get_if<std::string>(&value))
        longest = std::max(longest, text->size());
    total += longest;
  }
  return total;
}

void check_size(const Experiment& experiment) {
  constexpr std::size_t max_case_text = std::size_t{1} << 30;
  constexpr std::size_t max_rule_tests = 1'000'000'000;
  std::size_t count =
      experiment.variants.size() * std::max<std::size_t>(experiment.cases.size(), 1);
  if (count > max_cases) experiment.at.reject("there are over {} cases", max_cases);
  for (const Setting& axis : experiment.sweep) {
    count *= axis.values.size();
    if (count > max_cases) axis.at.reject("with this axis there are over {} cases", max_cases);
  }
  std::size_t in_entry = 0;
  for (const Settings& entry : experiment.cases) in_entry = std::max(in_entry, text_bytes(entry));
  const std::size_t in_case =
      text_bytes(experiment.params) + text_bytes(experiment.sweep) + in_entry;
  if (count * in_case > max_case_text) {
    experiment.at.reject("{} cases with {} bytes of text each are over the limit of 1 GiB", count,
                         in_case);
  }
  if (count * experiment.exclude.size() > max_rule_tests) {
    experiment.at.reject("{} cases times {} rules in 'exclude' are over the limit of {}", count,
                         experiment.exclude.size(), max_rule_tests);
  }
}

// Steps through the axes like an odometer. False once it has come round.
bool advance(std::vector<std::size_t>& position, const Settings& sweep) {
  for (std::size_t axis = sweep.size(); axis-- > 0;) {
    if (++position[axis] < sweep[axis].values.size()) return true;
    position[axis] = 0;
  }
  return false;
}

Case make_case(const PluginInfo& plugin, const Combination& given) {
  const auto value_of = [&](const ParameterInfo& parameter) {
    const auto found = given.find(parameter.name);
    const auto other = given.find(parameter.alternative);
    if (found == given.end()) return other == given.end() ? parameter.default_value : Value{};
    if (other != given.end())
      found->second.at->reject("'{}' and '{}' ({}) are alternatives; give only one", parameter.name,
                               parameter.alternative, other->second.at->text());
    return *found->second.value;
  };
  Case made;
  made.seed = std::get<std::int64_t>(value_of(seed_parameter()));
  for (const ParameterInfo& parameter : plugin.parameters)
    made.parameters.push_back(value_of(parameter));
  return made;
}

// Replaces {PARAM}, {seed}, {variant} and {case} in an output path, after the source's folder.
std::string fill_in(const PluginInfo& plugin, const Case& current, std::string path,
                    const Location& at) {
  Names known = names_of(plugin.parameters);
  known.insert(known.end(), {"seed", "variant", "case"});
  const std::string folder = at.source->folder.string();
  std::size_t open = path.find('{', path.starts_with(folder) ? folder.size() : 0);
  while (open != std::string::npos) {
    const std::size_t close = path.find('}', open);
    if (close == std::string::npos) at.reject("a '{{' in this path is never closed");
    const std::string name = path.substr(open + 1, close - open - 1);
    if (!contains(known, name)) at.reject("{}", unknown_name("placeholder", name, known));
    std::string value =
        name == "variant" ? current.variant : to_text(value_named(plugin, current, name));
    if (name == "case") value = std::to_string(current.number);
    path.replace(open, close - open + 1, value);
    if (path.size() > PATH_MAX) at.reject("filled in, this path is over {} bytes", PATH_MAX);
    open = path.find('{', open + value.size());
  }
  return path;
}

void complete_paths(const Experiment& experiment, const Combination& given, Case& current) {
  const PluginInfo& plugin = experiment.plugin;
  for (std::size_t index = 0; index < plugin.parameters.size(); ++index) {
    const ParameterInfo& parameter = plugin.parameters[index];
    Value& value = current.parameters[index];
    const auto found = given.find(parameter.name);
    if (found != given.end() && (parameter.is(ASSAY_OUTPUT_PATH | ASSAY_OUTPUT_NAME)))
      value = fill_in(plugin, current, to_text(*found->second.value), *found->second.at);
    if (parameter.is(ASSAY_FOLDER) && to_text(value).empty()) value = experiment.folder();
  }
}

void append_group(const Experiment& experiment, const Combination& given, const Resolver& resolve,
                  std::vector<Case>& cases) {
  Case current = make_case(experiment.plugin, given);
  current.group = cases.empty() ? 0 : cases.back().group + 1;
  for (const std::string& variant : experiment.variants) {
    current.variant = variant;
    current.number = static_cast<std::int64_t>(cases.size());
    if (is_excluded(experiment, current, resolve)) continue;
    complete_paths(experiment, given, cases.emplace_back(current));
  }
}

// `cases` are those that the settings apply to.
void refuse_idle(const PluginInfo& plugin, const Settings& settings, std::span<const Case> cases) {
  for (const Setting& setting : settings) {
    const ParameterInfo* parameter = find_named(plugin.parameters, setting.name);
    if (parameter == nullptr || parameter->needs.empty() || cases.empty()) continue;
    const auto is_default = [&](const Value& value) { return value == parameter->default_value; };
    const auto has_effect = [&](const Case& current) {
      return std::ranges::any_of(parameter->needs, [&](const std::string& name) {
        return is_set(value_named(plugin, current, name));
      });
    };
    if (std::ranges::all_of(setting.values, is_default) || std::ranges::any_of(cases, has_effect))
      continue;
    const ParameterInfo* needed = find_named(plugin.parameters, parameter->needs[0]);
    if (is_set(needed->default_value) && !needed->alternative.empty())
      setting.at.reject("'{}' has no effect with '{}'", setting.name, needed->alternative);
    setting.at.reject("'{}' has no effect without '{}'", setting.name,
                      join(parameter->needs, "' or '"));
  }
}

}  // namespace

std::vector<Case> expand(const Experiment& experiment, const Resolver& resolve) {
  check_size(experiment);
  std::vector<Case> cases;
  const std::vector<Settings> no_entries(1);
  for (const Settings& entry : experiment.cases.empty() ? no_entries : experiment.cases) {
    const std::size_t first = cases.size();
    Combination given;
    const auto give = [&](const Setting& setting, std::size_t index) {
      given[setting.name] = {&setting.values[index], &setting.at};
    };
    for (const Setting& setting : experiment.params) give(setting, 0);
    for (const Setting& setting : entry) give(setting, 0);
    std::vector<std::size_t> position(experiment.sweep.size());
    do {
      for (std::size_t axis = 0; axis < position.size(); ++axis)
        give(experiment.sweep[axis], position[axis]);
      append_group(experiment, given, resolve, cases);
    } while (advance(position, experiment.sweep));
    refuse_idle(experiment.plugin, entry, std::span(cases).subspan(first));
  }
  if (cases.empty()) experiment.at.reject("'exclude' leaves no case to run");
  refuse_idle(experiment.plugin, experiment.params, cases);
  refuse_idle(experiment.plugin, experiment.sweep, cases);
  return cases;
}

std::vector<Case> expand_untuned(const Experiment& experiment, const Resolver& resolve) {
  const PluginInfo& plugin = experiment.plugin;
  const Settings& over = experiment.tune.over;
  Experiment others = experiment;
  if (!others.baseline.empty()) append_new(others.variants, {others.baseline});
  // So that what needs them, or is their alternative, is treated as if they were swept.
  for (const Setting& setting : over) others.params.push_back(setting);
  std::erase_if(others.exclude, [&](const Exclusion& rule) {
    return std::ranges::any_of(rule.settings,
                               [&](auto& one) { return find_named(over, one.name); });
  });
  std::vector<Case> cases = expand(others, resolve);
  for (Case& current : cases) {
    for (const NamedFile& file : named_outputs(plugin, current.parameters)) {
      if (value_named(plugin, current, file.parameter->name) == file.parameter->default_value)
        continue;
      over[0].at.reject("a search writes no '{}'; for that, run the winner with --set",
                        file.parameter->name);
    }
    for (std::size_t index = 0; index < plugin.parameters.size(); ++index) {
      const ParameterInfo& parameter = plugin.parameters[index];
      const bool has_made_way = find_named(over, parameter.alternative) != nullptr &&
                                !experiment.searches(current.variant, parameter.alternative);
      if (find_named(over, parameter.name) != nullptr || has_made_way)
        current.parameters[index] = parameter.default_value;
    }
  }
  return cases;
}

}  // namespace assay::host
