#pragma once

#include "engine/against/other_build.hpp"
#include "engine/plan/file_guard.hpp"
#include "engine/plan/identity.hpp"
#include "engine/plan/options.hpp"

namespace assay::host {

// What is to be run, checked, before anything is.
struct Plan {
  RunOptions options;
  Experiment experiment;
  std::vector<Case> cases;  // The experiment's, this shard's, or those that searches start from.
  std::optional<OtherBuild> other;
  Binaries binaries;
  InputFiles inputs;
  FileGuard files;
  Attributes attributes;  // Of a new result file.
};

inline constexpr const char* no_shards_of_search =
    "a search cannot be split into shards; several GPUs share one with --device 0,1";

RunCase request_to_resolve(const Experiment& experiment, const Case& current);

// Throws UsageError.
Plan make_plan(const Context& context, const RunOptions& options);

// For --submitted: the experiment's text, and checksums of its inputs and its plugin.
std::string snapshot_of(const Plan& plan);

}  // namespace assay::host
