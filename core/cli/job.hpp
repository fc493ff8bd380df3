// What a command line asks to have run, checked, before anything is.
#pragma once

#include "cli/commands.hpp"
#include "schedule/catalog.hpp"
#include "schedule/file_claims.hpp"
#include "schedule/identity.hpp"

namespace assay::host {

struct Job {
  Experiment experiment;
  std::vector<Case> cases;  // This shard's.
  std::optional<OtherBuild> other;
  Binaries binaries;
  InputFiles inputs;
  FileClaims files;
  Attributes attributes;  // Of a new result file.
};

// Throws UsageError.
Job prepare_job(const RunOptions& options);

// For --submitted: the experiment's text, and checksums of its inputs and its plugin.
std::string snapshot_of(const Job& job);

}  // namespace assay::host
