// What is asked of the engine, beyond the experiment.
#pragma once

#include "engine/plan/shards.hpp"
#include "experiment/experiment.hpp"
#include "protocol/messages.hpp"
#include "store/destination.hpp"

namespace assay::host {

// What sweeps and checks have in common.
struct CaseOptions {
  Overrides overrides;
  Names plugin_dirs;
  std::optional<std::int64_t> only_case;
  MakeAnswerer in_process = nullptr;
  bool requires_gpu = false;
  std::string program = "runner";  // As the user calls it, for commands in messages.
};

inline constexpr double default_threshold = 0.05;

struct RunOptions : CaseOptions {
  std::string file;
  Destination destination;
  std::vector<int> devices{0};
  Shard shard;
  bool retries = false;
  std::optional<std::string> against;
  bool shares_libraries = false;
  double threshold = default_threshold;
  std::string submitted;  // A file that holds snapshot_of some plan.
  std::string command_line;
};

// Leaves only the case that --case names, if it does. Throws UsageError.
void select_case(std::vector<Case>& cases, const CaseOptions& options);

// Positional arguments, --quick, --explain, --variant, --set and --plugin-dir, as they were given.
Names flags_that_choose_cases(const CaseOptions& options);

// If the outcome is a fault, ends its message with the command that repeats the case in-process.
// `subject` is what the command starts with: the experiment file, or "check" and the plugin.
void add_debug_hint(Outcome& outcome, const Names& subject, const CaseOptions& options, int device,
                    const Case& current);

}  // namespace assay::host
