// Finds the value of one setting that is fastest for each combination of the others.
#pragma once

#include "compare/case_times.hpp"
#include "store/origins.hpp"

namespace assay::host {

struct RankedGroup {
  bool is_ignored = false;  // The setting has no effect on its variant.
  std::size_t row = 0;      // The winner, or any row if there is none.
  bool has_winner = false;
  std::optional<std::size_t> runner_up;  // The fastest row with another value.
  TimeRatio ratio;                       // Its time over the winner's.
  std::int64_t not_ok = 0;
  bool has_upper_bound = false;        // Which may hide the fastest, so there is no winner.
  Mismatch mismatch = Mismatch::none;  // Likewise, unless only the hosts' names differ.
};

struct Ranking {
  std::string name;
  Names others;  // The columns in which the groups differ.
  std::vector<RankedGroup> groups;
};

// Throws UsageError unless `name` is a parameter, "seed" or "variant".
Ranking rank_cases(const Results& results, const std::string& name);

}  // namespace assay::host
