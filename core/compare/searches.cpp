#include "compare/searches.hpp"

#include <cmath>

namespace assay::host {

Objective::Objective(const Results& results) {
  const Names words = split(results.attributes.text("objective"), ' ');
  column = words.size() == 2 ? words[1] : "median_s";
  maximizes = contains(words, "maximize");
}

std::vector<SearchRows> searches_in(const Results& results) {
  if (!is_tuned(results)) return {};
  const Table& cases = results.cases;
  const auto& choices = cases.get<Texts>("run_choice");
  const auto& groups = cases.get<Integers>("run_group");
  const auto& variants = cases.get<Texts>("variant");
  const auto& statuses = cases.get<Texts>("status");
  const auto& winners = cases.get<Integers>("run_best");
  const auto& playoffs = cases.get<Integers>("run_playoff");
  const auto& scores = cases.get<Reals>("run_score");
  const Objective objective(results);
  const auto& values = cases.get<Reals>(objective.column);

  std::map<std::pair<std::int64_t, std::string>, SearchRows> found;
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    if (choices[row].empty()) continue;
    SearchRows& search = found[{groups[row], variants[row]}];
    search.all.push_back(row);
    if (statuses[row] == "ok" && !std::isnan(values[row])) search.ranked.push_back(row);
  }
  std::vector<SearchRows> searches;
  for (auto& [key, search] : found) {
    std::int64_t last_playoff = -1;
    // A resumed search may have found rivals that its winner has yet to meet.
    const auto scored =
        std::ranges::count_if(search.all, [&](auto row) { return !std::isnan(scores[row]); });
    for (const std::size_t row : search.ranked)
      if (winners[row] != 0 && playoffs[row] == scored) last_playoff = scored;
    const auto is_finalist = [&](std::size_t row) { return playoffs[row] == last_playoff; };
    std::ranges::stable_sort(search.ranked, {}, [&](std::size_t row) {
      return std::tuple(!is_finalist(row), is_finalist(row) && winners[row] == 0,
                        objective.maximizes ? -values[row] : values[row]);
    });
    search.finalists = std::ranges::count_if(search.ranked, is_finalist);
    searches.push_back(std::move(search));
  }
  return searches;
}

std::vector<std::size_t> top_rows(const Results& results, std::size_t count) {
  const Table& cases = results.cases;
  std::vector<std::size_t> rows;
  if (!is_tuned(results)) {
    const auto& median_s = cases.get<Reals>("median_s");
    for (std::size_t row = 0; row < cases.rows(); ++row)
      if (!std::isnan(median_s[row])) rows.push_back(row);
    std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return median_s[row]; });
    rows.resize(std::min(rows.size(), count));
    return rows;
  }
  for (SearchRows& search : searches_in(results)) {
    search.ranked.resize(std::min(search.ranked.size(), count));
    append(rows, search.ranked);
  }
  const auto& choices = cases.get<Texts>("run_choice");
  for (std::size_t row = 0; row < cases.rows(); ++row)
    if (choices[row].empty()) rows.push_back(row);
  const auto& groups = cases.get<Integers>("run_group");
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return groups[row]; });
  return rows;
}

}  // namespace assay::host
