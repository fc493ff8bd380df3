#pragma once

#include "engine/plan/plan.hpp"
#include "engine/sweep/source.hpp"

namespace assay::host {

struct SweepResult {
  Results results;  // With the cases of earlier runs, if it resumed.
  fs::path path;    // Empty if no file was asked for.
  bool was_stopped = false;
  std::string failure;  // Why it could not go on, such as a full disk.
};

// Runs the source's cases on one GPU or several, and records each with its machine. Throws, if it
// cannot begin: UsageError for a destination or a resumption that is refused.
SweepResult run_sweep(const Context& context, Plan& plan, CaseSource& source);

// For --dry-run: the plan's cases that run_sweep would run. Throws as that would.
std::vector<Case> cases_to_run(const Context& context, Plan& plan);

// Whether a sweep that has ended counts as a success. Throws, if the results do not show why not.
bool has_passed(const Plan& plan, const Table& cases);

}  // namespace assay::host
