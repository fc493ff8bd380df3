#include "results/ranking.hpp"

#include "results/case_keys.hpp"
#include "results/case_times.hpp"

#include <cmath>
#include <unordered_map>

namespace assay::host {
namespace {

// Whether no two `ok` cases with different values of `leader` share a value of `column`.
bool follows(const Table& cases, const Column& column, const Column& leader) {
  const auto& statuses = cases.get<Texts>("status");
  std::unordered_map<std::string, std::string> leader_of;
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    if (statuses[row] != "ok") continue;
    const std::string value = cell_key(leader, row);
    if (leader_of.try_emplace(cell_key(column, row), value).first->second != value) return false;
  }
  return std::ranges::any_of(
      leader_of, [&](const auto& entry) { return entry.second != leader_of.begin()->second; });
}

void choose_columns(const Table& cases, const Column& ranked, Ranking& ranking) {
  for (const Column& column : cases.columns) {
    if (!is_setting(column) || &column == &ranked) continue;
    if (!varies(column) || is_never_chosen(cases, column)) continue;
    const bool guess =
        !cases.has("run_chosen") && column.role == "parameter" && follows(cases, column, ranked);
    (guess ? ranking.followers : ranking.others).push_back(column.name);
  }
  if (ranked.name != "variant") ranking.others.emplace_back("variant");
}

Contest hold_contest(const std::vector<std::size_t>& rows, const Column& ranked,
                     const std::vector<CaseTimes>& times, const Origins& origins) {
  std::vector<std::size_t> timed = rows;
  std::erase_if(timed, [&](std::size_t row) { return std::isnan(times[row].summary.median); });
  std::ranges::stable_sort(timed, {}, [&](std::size_t row) { return times[row].summary.median; });
  Contest contest;
  contest.not_ok = std::ssize(rows) - std::ssize(timed);
  contest.has_upper_bound =
      std::ranges::any_of(timed, [&](std::size_t row) { return times[row].is_upper_bound; });
  contest.mismatch = origins.among(timed);
  contest.has_winner =
      !timed.empty() && !contest.has_upper_bound && contest.mismatch <= Mismatch::hosts;
  contest.row = timed.empty() ? rows[0] : timed[0];
  if (!contest.has_winner) return contest;
  const std::string best = cell_key(ranked, contest.row);
  const auto runner_up =
      std::ranges::find_if(timed, [&](std::size_t row) { return cell_key(ranked, row) != best; });
  if (runner_up != timed.end()) {
    contest.runner_up = *runner_up;
    contest.ratio = compare_times(times[*runner_up], times[contest.row]);
  }
  return contest;
}

}  // namespace

Ranking rank_cases(const Results& results, const std::string& name) {
  const Table& cases = results.cases;
  const Column& ranked = cases.column(name);
  Ranking ranking;
  choose_columns(cases, ranked, ranking);

  const CaseKeys keys(cases, ranking.others);
  std::unordered_map<std::string, std::size_t> group_of;
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    const auto [entry, is_new] = group_of.try_emplace(keys.as_chosen(row), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(row);
  }
  const std::vector<CaseTimes> times = times_of_cases(results);
  const Origins origins(results);
  for (const auto& rows : groups)
    ranking.contests.push_back(hold_contest(rows, ranked, times, origins));
  return ranking;
}

}  // namespace assay::host
