// What must be the same for two runs to be parts of one sweep.
#pragma once

#include "engine/plan/input_files.hpp"
#include "engine/plugins/linked.hpp"
#include "experiment/experiment.hpp"

namespace assay::host {

// What is run, and how it is measured. Comments, titles, plots and the timeout are no part of it.
// Notes the input files that the cases name.
Manifest describe_plan(const Experiment& experiment, const std::vector<Case>& cases,
                       InputFiles& inputs);

// "minimize median_s"
std::string objective_of(const Tune& tune);

// What the case is known by: a checksum of its variant, its seed, and the parameters that are not
// at their defaults. Files store it, so it must never change.
std::string key_of(const PluginInfo& plugin, const Case& current, InputFiles& inputs);

// The plugin's libraries, and then those of the build that it is compared with.
struct Binaries {
  std::vector<LibraryInfo> libraries;
  Names checksums;
  Names builds;                    // For each library, one checksum of all that runs with it.
  std::vector<WatchedFile> files;  // With the libraries that they link.
  Manifest manifest;

  void add(const Context& context, const std::string& owner, const PluginInfo& plugin,
           const Environment& environment = {});
};

// In words; these take two files' attributes.
Names plan_changes(const Attributes& before, const Attributes& after);
Names binary_changes(const Attributes& before, const Attributes& after);
std::string shard_text(const Attributes& attributes);

}  // namespace assay::host
