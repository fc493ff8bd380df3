#include "compare/ranking.hpp"

#include "compare/row_keys.hpp"

#include <cmath>
#include <unordered_map>

namespace assay::host {
namespace {

RankedGroup rank_group(const std::vector<std::size_t>& rows, const RowKeys& ranked,
                       const Integers& winners, const std::vector<CaseTimes>& times,
                       const Origins& origins) {
  std::vector<std::size_t> timed = rows;
  std::erase_if(timed, [&](std::size_t row) { return std::isnan(times[row].summary.median); });
  std::ranges::stable_sort(timed, {}, [&](std::size_t row) {
    return std::pair(-winners[row], times[row].summary.median);
  });
  RankedGroup group;
  group.timed = timed;
  group.not_ok = std::ssize(rows) - std::ssize(timed);
  group.has_upper_bound =
      std::ranges::any_of(timed, [&](std::size_t row) { return times[row].is_upper_bound; });
  group.mismatch = origins.among(timed);
  group.has_winner = !timed.empty() && !group.has_upper_bound && group.mismatch <= Mismatch::hosts;
  group.row = timed.empty() ? rows[0] : timed[0];
  if (!group.has_winner) return group;
  const std::string best = ranked.in_effect(group.row);
  const auto runner_up =
      std::ranges::find_if(timed, [&](std::size_t row) { return ranked.in_effect(row) != best; });
  if (runner_up != timed.end()) {
    group.runner_up = *runner_up;
    group.ratio = compare_times(times[*runner_up], times[group.row]);
  }
  return group;
}

void check_rankable(const Table& cases, const std::string& name) {
  Names known{"variant"};
  for (const Column& column : cases.columns)
    if (is_setting(column)) known.push_back(column.name);
  if (!contains(known, name))
    fail<UsageError>("--best: {}", unknown_name("parameter", name, known));
}

}  // namespace

Ranking rank_cases(const Results& results, const Names& names) {
  const Table& cases = results.cases;
  for (const std::string& name : names) check_rankable(cases, name);
  const RowKeys ranked(cases, names);
  Ranking ranking{names, {}, {}};
  for (const Column& column : cases.columns)
    if (is_setting(column) && !contains(names, column.name) && varies(column) &&
        !is_never_chosen(cases, column))
      ranking.others.push_back(column.name);
  if (!contains(names, "variant")) ranking.others.emplace_back("variant");

  const RowKeys keys(cases, ranking.others);
  std::unordered_map<std::string, std::size_t> group_of;
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    const auto [entry, is_new] = group_of.try_emplace(keys.as_chosen(row), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(row);
  }
  const std::vector<CaseTimes> times = times_of_cases(results);
  const Origins origins(results);
  const auto are_all_in = [&](const std::string& list) {
    return std::ranges::all_of(names, [&](auto& name) { return is_listed(name, list); });
  };
  // Within a search, its play-off outweighs a lucky time.
  const bool follows_search = are_all_in(results.attributes.text("tuned")) &&
                              results.attributes.text("objective") == "minimize median_s";
  const Integers winners =
      follows_search ? cases.get_or<Integers>("run_best", 0) : Integers(cases.rows());
  for (const auto& rows : groups) {
    RankedGroup& group =
        ranking.groups.emplace_back(rank_group(rows, ranked, winners, times, origins));
    group.is_ignored = are_all_in(to_text(Row{&cases, group.row}["ignored"]));
  }
  return ranking;
}

}  // namespace assay::host
