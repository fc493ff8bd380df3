#include "views/best.hpp"

#include "common/units.hpp"
#include "compare/row_keys.hpp"
#include "views/remarks.hpp"
#include "views/summary.hpp"

#include <cmath>

namespace assay::host {
namespace {

constexpr std::array lead_names{
    "clear",           "within noise", "too few samples", "no effect",          "unopposed",
    "none ok",         "disturbed",    "different hosts", "different machines", "different builds",
    "different inputs"};

const char* lead_of(const RankedGroup& group) {
  if (group.has_upper_bound) return "disturbed";
  switch (group.mismatch) {
    case Mismatch::hosts: return "different hosts";
    case Mismatch::machines: return "different machines";
    case Mismatch::builds: return "different builds";
    case Mismatch::inputs: return "different inputs";
    case Mismatch::none: break;
  }
  if (!group.has_winner) return "none ok";
  if (group.is_ignored) return "no effect";
  if (!group.runner_up) return "unopposed";
  if (std::isnan(group.ratio.ci_low)) return "too few samples";
  return group.ratio.ci_low > 1 ? "clear" : "within noise";
}

std::optional<std::size_t> winner_of(const RankedGroup& group) {
  return group.has_winner ? std::optional(group.row) : std::nullopt;
}

}  // namespace

View view_of(const Results& results, const Ranking& ranking) {
  const std::vector<RankedGroup>& groups = ranking.groups;
  Texts leads;
  std::ranges::transform(groups, std::back_inserter(leads), lead_of);
  View view{heading_of(results), Grid(groups.size()), remarks_on(results, false),
            count_each(leads, lead_names)};
  Grid& grid = view.grid;
  const auto add_stored = [&](const std::string& title, const std::string& name, auto row_of) {
    const Column& column = results.cases.column(name);
    grid.add(title, alignment_of(column), [&](std::size_t at) -> std::string {
      const std::optional<std::size_t> row = std::invoke(row_of, groups[at]);
      if (!row) return {};
      if (name == "median_s") return format_time(std::get<double>(column.at(*row)));
      const bool is_unset =
          contains(ranking.names, name) && is_unset_integer(results.cases, column, *row);
      return is_unset ? "unset" : cell_text(results, column, *row);
    });
  };
  for (const std::string& other : ranking.others) add_stored(other, other, &RankedGroup::row);
  for (const std::string& name : ranking.names) add_stored("best " + name, name, winner_of);
  add_stored("median", "median_s", winner_of);
  for (const std::string& name : ranking.names)
    add_stored(ranking.names.size() > 1 ? "runner-up " + name : "runner-up", name,
               &RankedGroup::runner_up);
  add_stored("median", "median_s", &RankedGroup::runner_up);
  grid.add("runner-up/best", 'r',
           [&](std::size_t at) { return format_ratio(groups[at].ratio.median); });
  grid.add("95% interval", 'r', [&](std::size_t at) {
    return format_ratio_interval(groups[at].ratio.ci_low, groups[at].ratio.ci_high);
  });
  grid.add("lead", 'l', [&](std::size_t at) { return leads[at]; });
  grid.add("not ok", 'r', [&](std::size_t at) {
    return groups[at].not_ok > 0 ? std::to_string(groups[at].not_ok) : "";
  });
  if (const std::string gap = incompleteness(results); !gap.empty()) view.totals += "; " + gap;
  return view;
}

Sheet sheet_of(const Results& results, const Ranking& ranking) {
  const std::vector<RankedGroup>& groups = ranking.groups;
  const auto stored = [&](const std::string& title, const std::string& name, auto row_of) {
    return Field{title, [&groups, &column = results.cases.column(name), row_of](std::size_t at) {
                   const std::optional<std::size_t> row = std::invoke(row_of, groups[at]);
                   return row ? column.at(*row) : Value{};
                 }};
  };
  Sheet sheet{groups.size(), {}};
  for (const std::string& other : ranking.others)
    sheet.fields.push_back(stored(other, other, &RankedGroup::row));
  for (const Names& names : {ranking.names, Names{"case", "median_s"}})
    for (const std::string& name : names) sheet.fields.push_back(stored(name, name, winner_of));
  for (const std::string& name : ranking.names) {
    const std::string title = ranking.names.size() > 1 ? "run_runner_up_" + name : "run_runner_up";
    sheet.fields.push_back(stored(title, name, &RankedGroup::runner_up));
  }
  sheet.fields.insert(sheet.fields.end(),
                      {stored("run_runner_up_case", "case", &RankedGroup::runner_up),
                       stored("run_runner_up_s", "median_s", &RankedGroup::runner_up),
                       {"run_ratio", [&](std::size_t at) { return groups[at].ratio.median; }},
                       {"run_ratio_low", [&](std::size_t at) { return groups[at].ratio.ci_low; }},
                       {"run_ratio_high", [&](std::size_t at) { return groups[at].ratio.ci_high; }},
                       {"run_lead", [&](std::size_t at) { return lead_of(groups[at]); }},
                       {"run_not_ok", [&](std::size_t at) { return groups[at].not_ok; }}});
  return sheet;
}

}  // namespace assay::host
