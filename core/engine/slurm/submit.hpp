// Runs an experiment as a Slurm job array, with a job that merges its shards.
#pragma once

#include "engine/plan/plan.hpp"

namespace assay::host {

struct SubmitOptions : RunOptions {
  std::int64_t shards = 1;
  Names sbatch_options;
};

// Both check all that the jobs would refuse, and throw UsageError.

// The two scripts, each under its sbatch command.
std::string submission_scripts(const Context& context, const SubmitOptions& options);

// `queued` is told of each job, in a sentence.
void submit(const Context& context, const SubmitOptions& options,
            const std::function<void(const std::string&)>& queued);

}  // namespace assay::host
