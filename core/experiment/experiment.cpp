// An experiment is built in layers: the file, then its `quick` section, then the command line.
#include "experiment/experiment.hpp"

#include "experiment/expand.hpp"
#include "experiment/sections.hpp"
#include "experiment/yaml.hpp"
#include "protocol/probes.hpp"

#include <map>
#include <set>

namespace assay::host {
namespace {

Names layer_keys() {
  return {"variants", "baseline", "seed",    "params", "sweep", "cases",
          "exclude",  "inputs",   "measure", "save",   "tune"};
}

void erase_named(Settings& settings, const std::string& name) {
  std::erase_if(settings, [&](const Setting& setting) { return setting.name == name; });
}

// Entries of `cases` that differed only in this parameter become one.
void erase_from_cases(std::vector<Settings>& cases, const std::string& name) {
  std::set<std::map<std::string, std::vector<Value>>> seen;
  std::vector<Settings> kept;
  for (Settings& entry : cases) {
    const bool changed = find_named(entry, name) != nullptr;
    erase_named(entry, name);
    std::map<std::string, std::vector<Value>> values;
    for (const Setting& setting : entry) values[setting.name] = setting.values;
    if (seen.insert(std::move(values)).second || !changed) kept.push_back(std::move(entry));
  }
  cases = std::move(kept);
}

// Replaces whatever earlier layers said about the parameter. An axis keeps its place.
void assign(Experiment& experiment, const Setting& setting, bool swept) {
  erase_named(experiment.params, setting.name);
  erase_from_cases(experiment.cases, setting.name);
  if (!swept) {
    erase_named(experiment.sweep, setting.name);
    erase_named(experiment.tune.over, setting.name);
    experiment.params.push_back(setting);
  } else if (Setting* tuned = find_named(experiment.tune.over, setting.name)) {
    *tuned = setting;
  } else if (Setting* axis = find_named(experiment.sweep, setting.name)) {
    *axis = setting;
  } else {
    experiment.sweep.push_back(setting);
  }
}

// `given` are the parameters that its layer sets in other ways.
void apply_tune(Experiment& experiment, const Node& section, const Names& given) {
  read_tune(experiment.plugin, section, experiment.tune);
  const Node* over = section.find("over");
  if (over == nullptr) return;
  for (const Node& entry : over->entries()) {
    if (contains(given, entry.name))
      entry.name_at.reject("'{}' is given twice; keep it in one place", entry.name);
    const Setting setting = read_swept(experiment.plugin, entry);
    if (setting.name == "seed") entry.name_at.reject("the seed cannot be tuned, only swept");
    erase_named(experiment.sweep, setting.name);
    if (find_named(experiment.tune.over, setting.name) == nullptr)
      experiment.tune.over.push_back(setting);
    assign(experiment, setting, true);
  }
}

void apply_settings(Experiment& experiment, const Node& layer) {
  Names given;
  const auto give = [&](const Node& entry, bool swept) {
    if (contains(given, entry.name))
      entry.name_at.reject("'{}' is given twice; keep it in one place", entry.name);
    given.push_back(entry.name);
    assign(experiment, (swept ? read_swept : read_fixed)(experiment.plugin, entry), swept);
  };
  if (const Node* seed = layer.find("seed"))  // A default, which the other sections may replace.
    assign(experiment, read_swept(experiment.plugin, *seed), seed->kind != Node::Kind::scalar);
  if (const Node* params = layer.find("params"))
    for (const Node& entry : params->entries()) give(entry, false);
  if (const Node* sweep = layer.find("sweep")) {
    if (sweep->entries().empty()) sweep->name_at.reject("'sweep' is empty");
    for (const Node& entry : sweep->entries()) give(entry, true);
  }
  if (const Node* tune = layer.find("tune")) apply_tune(experiment, *tune, given);
  const Node* cases = layer.find("cases");
  if (cases == nullptr) return;
  if (cases->items().empty() && experiment.cases.empty()) {  // Under `quick`, it removes them.
    experiment.notices.push_back(
        fmt::format("{}: 'cases' is empty, and has no effect", cases->name_at.text()));
  }
  experiment.cases = read_cases(experiment.plugin, *cases);
  for (const Settings& entry : experiment.cases) {
    for (const Setting& setting : entry) {
      if (find_named(experiment.tune.over, setting.name) != nullptr)
        setting.at.reject("'{}' is tuned, so 'cases' cannot set it too", setting.name);
      if (find_named(experiment.sweep, setting.name) == nullptr) continue;
      if (contains(given, setting.name))
        setting.at.reject("'{}' is swept, so 'cases' cannot set it too", setting.name);
      erase_named(experiment.sweep, setting.name);
    }
  }
}

std::string read_baseline(const PluginInfo& plugin, const Node& node) {
  const Names matched = match_variants(plugin, node);
  if (matched.size() > 1) node.at.reject("the baseline must be one variant, not {}", join(matched));
  return matched.empty() ? "" : matched[0];
}

void apply_variants(Experiment& experiment, const Node& patterns) {
  experiment.variants = select_variants(experiment.plugin, patterns, experiment.notices);
  experiment.variant_patterns.clear();
  for (const Node& pattern : patterns.items()) experiment.variant_patterns.push_back(pattern.text);
}

void apply_layer(Experiment& experiment, const Node& layer, const Overrides& overrides) {
  const PluginInfo& plugin = experiment.plugin;
  if (const Node* node = layer.find("measure")) read_measure(*node, experiment);
  apply_settings(experiment, layer);
  if (const Node* node = layer.find("variants"); node != nullptr && overrides.variants.empty())
    apply_variants(experiment, *node);
  else if (node != nullptr)  // They are replaced, so none need have been built.
    for (const Node& pattern : node->items()) match_variants(plugin, pattern);
  if (const Node* node = layer.find("baseline")) experiment.baseline = read_baseline(plugin, *node);
  if (const Node* node = layer.find("exclude")) experiment.exclude = read_exclude(plugin, *node);
  if (const Node* node = layer.find("inputs"))
    for (const Node& entry : node->entries()) read_input(entry, experiment.inputs);
  if (const Node* node = layer.find("save")) experiment.save = read_save(plugin, *node);
}

void apply_assignment(Experiment& experiment, const std::string& assignment) {
  const std::string label = "--set " + assignment;
  const std::size_t equals = assignment.find('=');
  Node entry = Node::argument(label, trim(assignment.substr(equals + 1)));
  if (equals == std::string::npos) entry.at.reject("expected KEY=VALUE");
  const bool several =
      entry.text.starts_with('[') || (entry.text.starts_with('{') && contains(entry.text, ':'));
  if (several) entry = parse_yaml(entry.text, *entry.at.source);
  entry.name = trim(assignment.substr(0, equals));

  const std::size_t dot = entry.name.find('.');
  const std::string prefix = entry.name.substr(0, dot + 1);
  const auto section_of = [&](const char* name, const Node& only) {
    Node section = Node::argument(label, "");
    section.kind = Node::Kind::map;
    section.name = name;
    section.children = {only};
    return section;
  };
  const auto take_prefix = [&] {
    entry.name.erase(0, prefix.size());
    return section_of("", entry);
  };
  if (prefix == "inputs.") {
    read_input(take_prefix().children[0], experiment.inputs);
  } else if (prefix == "measure.") {
    read_measure(take_prefix(), experiment);
  } else if (constexpr std::string_view over = "tune.over."; entry.name.starts_with(over)) {
    entry.name.erase(0, over.size());
    apply_tune(experiment, section_of("", section_of("over", entry)), {});
  } else if (prefix == "tune.") {
    apply_tune(experiment, take_prefix(), {});
  } else {
    assign(experiment, read_swept(experiment.plugin, entry), several);
  }
}

PluginInfo read_plugin(const Node& root, const FindPlugin& find_plugin,
                       const Overrides& overrides) {
  const Node* name = root.find("plugin");
  if (name == nullptr) root.at.reject("'plugin' is missing; `runner list` shows the choices");
  const std::string& text = name->scalar();
  const fs::path file = name->at.source->folder / text;
  const fs::path plugin = !is_plugin_file(text)                          ? fs::path(text)
                          : is_same_file(file, overrides.outside_plugin) ? file
                                                                         : name->at.path(text);
  try {
    return find_plugin(plugin);
  } catch (const UsageError& unknown) {
    name->at.reject("{}", unknown.what());
  }
}

// The name becomes that of a file in results/.
std::string read_name(const Node& node) {
  if (node.scalar().empty() || contains(node.text, '/') || printable(node.text) != node.text)
    node.at.reject("'name' must be usable as a file name: one line, without '/'");
  return node.text;
}

void apply_positionals(Experiment& experiment, const Names& words) {
  auto next = words.begin();
  for (const ParameterInfo& parameter : experiment.plugin.parameters) {
    if (!parameter.is(ASSAY_POSITIONAL) || next == words.end()) continue;
    Node entry = Node::argument(parameter.name, *next++);
    entry.name = parameter.name;
    assign(experiment, read_fixed(experiment.plugin, entry), false);
  }
  if (next != words.end()) fail<UsageError>("unexpected argument '{}'", *next);
}

std::string text_of_experiment(const fs::path& path) {
  if (!is_plugin_file(path)) return read_text_file(path == "-" ? "/dev/stdin" : path);
  return fmt::format("plugin: '{}'\n",
                     replace_all(printable(valid_utf8(path.filename().string())), "'", "''"));
}

void apply_overrides(Experiment& experiment, const Overrides& overrides) {
  apply_positionals(experiment, overrides.positionals);
  for (const std::string& assignment : overrides.assignments)
    apply_assignment(experiment, assignment);
  if (overrides.variants.empty()) return;
  Node patterns = Node::argument("--variant", "");
  patterns.kind = Node::Kind::sequence;
  for (const std::string& pattern : overrides.variants)
    patterns.children.push_back(Node::argument("--variant", pattern));
  apply_variants(experiment, patterns);
}

// With those that are implied, and in one order however they were written.
void settle_probes(Experiment& experiment, bool explains) {
  Measure& measure = experiment.measure;
  Names asked = explains ? probe_names() : measure.probes;
  if (!measure.counters.empty()) asked.emplace_back("counters");
  append(asked, experiment.probes_of_objective());
  measure.probes = probe_names();
  std::erase_if(measure.probes, [&](const std::string& name) { return !contains(asked, name); });
  if (!asked.empty() && find_named(experiment.plugin.measured.all, "run_explanation") == nullptr)
    throw UsageError("this runner has no probes; build it with -DASSAY_PROBES=ON");
}

}  // namespace

Experiment read_check(const PluginInfo& plugin, const std::string& sweep, const Measure& measure,
                      const Overrides& overrides) {
  const Source source{fmt::format("{}'s check \"{}\"", plugin.name, sweep), "", false};
  const Node root = parse_yaml("{" + sweep + "}", source);
  Experiment experiment;
  experiment.at = root.at;
  experiment.plugin = plugin;
  experiment.variants = names_of(plugin.variants);
  experiment.measure = measure;
  for (const Node& entry : root.entries()) experiment.sweep.push_back(read_swept(plugin, entry));
  // Unlike a file, a check cannot be edited to make way for the alternative of what it sets.
  for (const std::string& assignment : overrides.assignments) {
    const ParameterInfo* given = find_named(plugin.parameters, trim(split(assignment, '=')[0]));
    if (given == nullptr) continue;
    erase_named(experiment.sweep, given->alternative);
    for (const ParameterInfo& parameter : plugin.parameters)
      if (parameter.needs == Names{given->alternative})
        erase_named(experiment.sweep, parameter.name);
  }
  apply_overrides(experiment, overrides);
  return experiment;
}

Experiment read_experiment(const fs::path& path, const FindPlugin& find_plugin,
                           const Overrides& overrides) {
  Experiment experiment;
  experiment.text = overrides.text ? *overrides.text : text_of_experiment(path);
  const Node root = parse_yaml(
      experiment.text, {path.string(), path.parent_path(), !is_plugin_file(path), overrides.root});
  Names keys = layer_keys();
  keys.insert(keys.end(), {"name", "description", "plugin", "plot", "quick"});
  root.allow_only(keys);

  experiment.at = root.at;
  experiment.plugin =
      is_plugin_file(path) ? find_plugin(path) : read_plugin(root, find_plugin, overrides);
  experiment.variants = names_of(experiment.plugin.variants);
  for (const VariantInfo& variant : experiment.plugin.variants)
    if (variant.is_baseline) experiment.baseline = variant.name;
  const Node* name = root.find("name");
  experiment.name = name != nullptr ? read_name(*name)
                    : path == "-"   ? experiment.plugin.name
                                    : path.stem().string();
  if (const Node* node = root.find("description");
      node != nullptr && node->kind != Node::Kind::null)
    experiment.description = trim(node->scalar());
  apply_layer(experiment, root, overrides);
  if (const Node* node = root.find("plot")) check_plots(experiment.plugin, *node);
  if (const Node* tune = root.find("tune"); tune != nullptr && !experiment.is_tuned())
    tune->name_at.reject("'tune' needs 'over', with the values to try for some parameters");

  if (const Node* quick = root.find("quick")) {
    quick->allow_only(layer_keys());
    Experiment shortened = experiment;
    apply_layer(shortened, *quick, overrides);
    if (overrides.quick) experiment = std::move(shortened);
  } else if (overrides.quick) {
    experiment.notices.push_back(path.string() + " has no 'quick' section, so it runs in full");
  }
  apply_overrides(experiment, overrides);
  const auto sets = [&](const char* start) {
    return std::ranges::any_of(overrides.assignments,
                               [&](auto& one) { return one.starts_with(start); });
  };
  if (root.find("tune") == nullptr && !experiment.is_tuned() && sets("tune.") && !sets("tune.over"))
    throw UsageError("--set: nothing is tuned; add --set 'tune.over.NAME=[1,2,4]'");
  settle_probes(experiment, overrides.explains);
  note_picked_settings(experiment);
  return experiment;
}

}  // namespace assay::host
