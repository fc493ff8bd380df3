// A checked experiment: what to run, before it is multiplied out into cases.
#pragma once

#include "experiment/node.hpp"
#include "protocol/case.hpp"

namespace assay::host {

// The values that one parameter, or the seed, takes.
struct Setting {
  std::string name;
  std::vector<Value> values;
  Location at;
};
using Settings = std::vector<Setting>;

// Removes the cases that match one of its variants (if it has any) and all of its settings.
struct Exclusion {
  bool any_variant = true;
  Names variants;
  Settings settings;  // Their values are sorted.
  Names as_written;   // Those of them that pick among values which `sweep` or `cases` gives.
};

// A search among the values of some parameters, for each combination of the others.
struct Tune {
  Settings over;
  std::vector<Node> where;
  std::int64_t evaluations = 0;  // This and the time are 0 if they are not given.
  double time_s = 0;
  std::string strategy = "model";
  std::string objective = "median_s";
  bool maximizes = false;
  Names write;
};

struct Experiment {
  std::string name;
  std::string description;
  std::string text;  // The file as it was read.
  Location at;
  PluginInfo plugin;
  Names variants;
  Names variant_patterns{"*"};  // What selected them.
  std::string baseline;
  Settings params;  // One value each.
  Settings sweep;
  std::vector<Settings> cases;  // One value each; they take precedence over `params`.
  std::vector<Exclusion> exclude;
  Tune tune;
  Measure measure;
  std::vector<FileInput> inputs;
  Names save;
  Names notices;  // What its author should know.

  bool is_tuned() const { return !tune.over.empty(); }
  // Whether the parameter is tuned, has an effect on the variant, and that is not just the
  // baseline.
  bool searches(const std::string& variant, const std::string& parameter) const {
    return find_named(tune.over, parameter) != nullptr && contains(variants, variant) &&
           !contains(find_named(plugin.variants, variant)->ignored, parameter);
  }
  // The probe that measures a search's objective, if it takes one.
  Names probes_of_objective() const {
    const NamedValue* objective = find_named(plugin.measured.all, tune.objective);
    return objective != nullptr && !objective->probe.empty() ? Names{objective->probe} : Names{};
  }
  // The value of a folder that is not given.
  std::string folder() const {
    return at.source && !at.source->folder.empty() ? at.source->folder.string() : ".";
  }
};

// What the command line changes.
struct Overrides {
  bool quick = false;
  Names variants;
  Names assignments;                               // KEY=VALUE
  std::optional<std::string> text = std::nullopt;  // In place of the file's.
  Names positionals = {};                          // Values of the plugin's positional parameters.
  bool explains = false;
  fs::path root = {};            // If given, the files that are named must be within this folder,
  fs::path outside_plugin = {};  // but for this plugin.
};

// Throws UsageError if there is no plugin of this name, or in this file.
using FindPlugin = std::function<PluginInfo(const std::string& name)>;

// Checks the whole file, including the parts that this run does not use. A plugin's own file is an
// experiment that only names it, and "-" is standard input. Throws UsageError.
Experiment read_experiment(const fs::path& path, const FindPlugin& find_plugin,
                           const Overrides& overrides);

// One of the sweeps that a plugin lists for `runner check`. Throws UsageError.
Experiment read_check(const PluginInfo& plugin, const std::string& sweep, const Measure& measure,
                      const Overrides& overrides);

}  // namespace assay::host
