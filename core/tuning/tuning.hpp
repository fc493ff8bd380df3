// Experiments with `tune`. A build may leave this module out, and these then throw UsageError.
#pragma once

#include "engine/sweep/sweep.hpp"

namespace assay::host {

struct TuningResult {
  SweepResult sweep;
  Names written;   // The files of the winners.
  Names failures;  // Of searches that should have had a winner.
};

// Throws as run_sweep does.
TuningResult run_tuning(const Context& context, Plan& plan);

// For --dry-run: a line for each search, and for each variant that is run once.
Names describe_tuning(const Context& context, Plan& plan);

}  // namespace assay::host
