// The outcome of each search in a result file.
#pragma once

#include "store/table.hpp"

namespace assay::host {

struct SearchRows {
  std::vector<std::size_t> all;
  // Those with a value of the objective: the winner, the other finalists, and then the rest.
  std::vector<std::size_t> ranked;
  std::size_t finalists = 0;  // That are `ok`. None until there is a winner.
};

inline bool is_tuned(const Results& results) {
  return results.cases.has("run_choice");
}

struct Objective {
  explicit Objective(const Results& results);
  std::string column;
  bool maximizes;
};

std::vector<SearchRows> searches_in(const Results& results);

// The best so many rows of each search, each group's followed by those of its variants that were
// run once. Without searches, the fastest of all.
std::vector<std::size_t> top_rows(const Results& results, std::size_t count);

}  // namespace assay::host
