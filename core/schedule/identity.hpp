// What must be the same for two runs to be parts of one sweep.
#pragma once

#include "experiment/experiment.hpp"
#include "schedule/input_files.hpp"
#include "schedule/linked.hpp"

namespace assay::host {

// What is run, and how it is measured. Comments, titles, plots and the timeout are no part of it.
// Notes the input files that the cases name.
Manifest plan_of(const Experiment& experiment, const std::vector<Case>& cases, InputFiles& inputs);

// The plugin's libraries, and then those of the build that it is compared with.
struct Binaries {
  std::vector<LibraryInfo> libraries;
  Names checksums;
  Names builds;                    // For each library, one checksum of all that runs with it.
  std::vector<WatchedFile> files;  // With the libraries that they link.
  Manifest manifest;

  void add(const std::string& owner, const PluginInfo& plugin, const Environment& environment = {});
};

// In words; these take two files' attributes.
Names plan_changes(const Attributes& before, const Attributes& after);
Names binary_changes(const Attributes& before, const Attributes& after);
std::string shard_text(const Attributes& attributes);

}  // namespace assay::host
