// Picking one case out of a sweep, and telling the user how to.
#pragma once

#include "cli/commands.hpp"

namespace assay::host {

// Leaves only the case that --case names, if it does. Throws UsageError.
void select_case(std::vector<Case>& cases, const SweepOptions& options);

// This program as it was called, and these arguments, quoted for a shell.
std::string own_command(const Names& arguments);

// --quick, --variant, --set and --plugin-dir, as they were given.
Names flags_that_choose_cases(const SweepOptions& options);

// If the outcome is a fault, ends its message with the command that repeats the case in-process.
// `subject` is what the command starts with: the experiment file, or "check" and the plugin.
void add_debug_hint(Outcome& outcome, const Names& subject, const SweepOptions& options, int device,
                    const Case& current);

}  // namespace assay::host
