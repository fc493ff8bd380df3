// What a command line asks to have run, checked, before anything is.
#pragma once

#include "cli/commands.hpp"
#include "schedule/catalog.hpp"
#include "schedule/identity.hpp"

namespace assay::host {

struct Job {
  Experiment experiment;
  std::vector<Case> cases;  // This shard's.
  std::optional<OtherBuild> other;
  Binaries binaries;
  InputFiles inputs;
  Attributes attributes;  // Of a new result file.
};

// Throws UsageError.
Job prepare_job(const RunOptions& options);

}  // namespace assay::host
