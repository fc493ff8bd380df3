// Readers for the sections of an experiment file. Each throws UsageError.
#pragma once

#include "experiment/experiment.hpp"
#include "experiment/node.hpp"
#include "protocol/plugin_info.hpp"

namespace assay::host {

// The variants that a name or glob selects; "cpu" or "cuda" alone is the preferred one there.
// Rejects a pattern that matches nothing, unless it asks for CUDA of a plugin built without any:
// the same experiment file must run on every build.
Names match_variants(const PluginInfo& plugin, const Node& pattern);

// What several patterns select, in their order and without repeats. Never empty.
Names select_variants(const PluginInfo& plugin, const Node& patterns, Names& notices);

// An entry whose key is a parameter or "seed": with one value, or with those of an axis.
Setting read_fixed(const PluginInfo& plugin, const Node& entry);
Setting read_swept(const PluginInfo& plugin, const Node& entry);

std::vector<Settings> read_cases(const PluginInfo& plugin, const Node& section);
std::vector<Exclusion> read_exclude(const PluginInfo& plugin, const Node& section);
// An entry of `inputs`. It replaces any earlier one for that input.
void read_input(const Node& entry, std::vector<FileInput>& inputs);
Names read_save(const PluginInfo& plugin, const Node& section);
// Changes only what the section names.
void read_measure(const Node& section, Experiment& experiment);
// Likewise, and leaves `over` to the caller.
void read_tune(const PluginInfo& plugin, const Node& section, Tune& tune);
// Plots are drawn from the stored text of the file, so here they are only checked.
void check_plots(const PluginInfo& plugin, const Node& section);

}  // namespace assay::host
