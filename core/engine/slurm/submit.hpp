// Runs an experiment as a Slurm job array, with a job that merges its shards.
#pragma once

#include "engine/plan/plan.hpp"

namespace assay::host {

struct SubmitOptions : RunOptions {
  std::int64_t shards = 1;
  Names sbatch_options;
};

struct Submission {
  std::filesystem::path output;
  std::filesystem::path folder;  // For the shards, their logs and the scripts.
  std::string scripts;           // Both, each under its sbatch command.
};

// Checks all that the jobs would refuse, and submits nothing. Throws UsageError.
Submission prepare_submission(const Context& context, const SubmitOptions& options);

// Calls `queued` with the array's id, which may be empty, and then returns the merge job's.
std::string submit(const Context& context, const SubmitOptions& options,
                   const std::function<void(const Submission&, const std::string& id)>& queued);

}  // namespace assay::host
