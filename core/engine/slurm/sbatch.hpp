// What `runner submit` has to know of sbatch and its options.
#pragma once

#include "common/text.hpp"

namespace assay::host {

struct Submitted {
  bool is_queued = false;
  bool has_succeeded = false;  // With --wait, that is the job's own success.
  std::string id;              // A wrapper around sbatch may not pass it on.
};

// If nothing is queued, sbatch itself has said why.
Submitted call_sbatch(const Names& command);

// Each of these takes the user's options.
Names options_for_array(const Names& given);
Names options_for_merge(const Names& given);
Names without_gpus_and_cores(const Names& given);
bool asks_for_cores(const Names& given);

// Goes before sbatch, so that it does not take from the environment what the above leaves out.
Names env_without_gpus_and_cores();

}  // namespace assay::host
