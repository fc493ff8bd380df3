#include "compare/ranking.hpp"

#include "compare/row_keys.hpp"

#include <cmath>
#include <unordered_map>

namespace assay::host {
namespace {

RankedGroup rank_group(const std::vector<std::size_t>& rows, const Column& ranked,
                       const std::vector<CaseTimes>& times, const Origins& origins) {
  std::vector<std::size_t> timed = rows;
  std::erase_if(timed, [&](std::size_t row) { return std::isnan(times[row].summary.median); });
  std::ranges::stable_sort(timed, {}, [&](std::size_t row) { return times[row].summary.median; });
  RankedGroup group;
  group.not_ok = std::ssize(rows) - std::ssize(timed);
  group.has_upper_bound =
      std::ranges::any_of(timed, [&](std::size_t row) { return times[row].is_upper_bound; });
  group.mismatch = origins.among(timed);
  group.has_winner = !timed.empty() && !group.has_upper_bound && group.mismatch <= Mismatch::hosts;
  group.row = timed.empty() ? rows[0] : timed[0];
  if (!group.has_winner) return group;
  const std::string best = cell_key(ranked, group.row);
  const auto runner_up =
      std::ranges::find_if(timed, [&](std::size_t row) { return cell_key(ranked, row) != best; });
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

Ranking rank_cases(const Results& results, const std::string& name) {
  const Table& cases = results.cases;
  check_rankable(cases, name);
  const Column& ranked = cases.column(name);
  Ranking ranking{name, {}, {}};
  for (const Column& column : cases.columns)
    if (is_setting(column) && &column != &ranked && varies(column) &&
        !is_never_chosen(cases, column))
      ranking.others.push_back(column.name);
  if (name != "variant") ranking.others.emplace_back("variant");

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
  for (const auto& rows : groups) {
    RankedGroup& group = ranking.groups.emplace_back(rank_group(rows, ranked, times, origins));
    group.is_ignored = is_listed(name, to_text(Row{&cases, group.row}["ignored"]));
  }
  return ranking;
}

}  // namespace assay::host
