// Finds the values of some settings that are fastest for each combination of the others.
#pragma once

#include "compare/case_times.hpp"
#include "store/origins.hpp"

namespace assay::host {

struct RankedGroup {
  bool is_ignored = false;         // The settings have no effect on its variant.
  std::size_t row = 0;             // The winner, or any row if there is none.
  std::vector<std::size_t> timed;  // Its rows that have a time, from the best.
  bool has_winner = false;
  std::optional<std::size_t> runner_up;  // The fastest row with other values.
  TimeRatio ratio;                       // Its time over the winner's.
  std::int64_t not_ok = 0;
  bool has_upper_bound = false;        // Which may hide the fastest, so there is no winner.
  Mismatch mismatch = Mismatch::none;  // Likewise, unless only the hosts' names differ.
};

struct Ranking {
  Names names;
  Names others;  // The columns in which the groups differ.
  std::vector<RankedGroup> groups;
};

// Throws UsageError unless each name is a parameter, "seed" or "variant".
Ranking rank_cases(const Results& results, const Names& names);

}  // namespace assay::host
