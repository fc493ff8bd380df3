// What must be the same for two runs to be parts of one sweep.
#pragma once

#include "experiment/experiment.hpp"
#include "schedule/input_files.hpp"

namespace assay::host {

// What is run, and how it is measured. Comments, titles, plots and the timeout are no part of it.
// Notes the input files that the cases name.
Manifest plan_of(const Experiment& experiment, const std::vector<Case>& cases, InputFiles& inputs);

// The checksums of the plugin's libraries, and of those that it is compared with.
Manifest binaries_of(const PluginInfo& plugin, const PluginInfo* other_build);

// In words; these take two files' attributes.
Names plan_changes(const Attributes& before, const Attributes& after);
Names binary_changes(const Attributes& before, const Attributes& after);
std::string shard_text(const Attributes& attributes);

}  // namespace assay::host
