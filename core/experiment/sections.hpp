// Readers for the sections of an experiment file. Each throws UsageError.
#pragma once

#include "experiment/experiment.hpp"

namespace assay::host {

// An entry whose key is a parameter or "seed": with one value, or with those of an axis.
Setting read_fixed(const PluginInfo& plugin, const Node& entry);
Setting read_swept(const PluginInfo& plugin, const Node& entry);

std::vector<Settings> read_cases(const PluginInfo& plugin, const Node& section);
std::vector<Exclusion> read_exclude(const PluginInfo& plugin, const Node& section);
Names read_save(const PluginInfo& plugin, const Node& section);
// Changes only what the section names.
void read_measure(const Node& section, Measure& measure);
// Plots are drawn from the stored text of the file, so here they are only checked.
void check_plots(const PluginInfo& plugin, const Node& section);

}  // namespace assay::host
