#include "views/best.hpp"

#include "common/units.hpp"
#include "compare/row_keys.hpp"
#include "views/remarks.hpp"
#include "views/summary.hpp"

#include <cmath>

namespace assay::host {
namespace {

enum class Lead : std::uint8_t {
  clear,
  noise,
  unsampled,
  ignored,
  unopposed,
  nothing,
  disturbed,
  hosts,
  machines,
  builds,
  inputs
};

constexpr std::array lead_names{
    "clear",           "within noise", "too few samples", "no effect",          "unopposed",
    "none ok",         "disturbed",    "different hosts", "different machines", "different builds",
    "different inputs"};

Lead lead_of(const RankedGroup& group, bool is_ignored) {
  if (group.has_upper_bound) return Lead::disturbed;
  switch (group.mismatch) {
    case Mismatch::hosts: return Lead::hosts;
    case Mismatch::machines: return Lead::machines;
    case Mismatch::builds: return Lead::builds;
    case Mismatch::inputs: return Lead::inputs;
    case Mismatch::none: break;
  }
  if (!group.has_winner) return Lead::nothing;
  if (is_ignored) return Lead::ignored;
  if (!group.runner_up) return Lead::unopposed;
  if (std::isnan(group.ratio.ci_low)) return Lead::unsampled;
  return group.ratio.ci_low > 1 ? Lead::clear : Lead::noise;
}

void check_rankable(const Table& cases, const std::string& name) {
  Names known{"variant"};
  for (const Column& column : cases.columns) {
    if (is_setting(column)) known.push_back(column.name);
  }
  if (!contains(known, name))
    fail<UsageError>("--best: {}", unknown_name("parameter", name, known));
}

}  // namespace

BestValues::BestValues(const Results& results, const std::string& name)
    : results_(&results), name_(name) {
  check_rankable(results.cases, name);
  ranking_ = rank_cases(results, name);
  const auto* ignored = results.cases.find<Texts>("ignored");
  for (const RankedGroup& group : ranking_.groups) {
    const Lead lead = lead_of(group, ignored != nullptr && is_listed(name, (*ignored)[group.row]));
    leads_.emplace_back(lead_names.at(static_cast<std::size_t>(lead)));
  }
}

Field BestValues::of_group(const std::string& column) const {
  return {column, [this, &cells = results_->cases.column(column)](std::size_t index) {
            return cells.at(ranking_.groups[index].row);
          }};
}

Field BestValues::of_winner(const std::string& column) const {
  return {column, [this, cell = of_group(column).cell](std::size_t index) {
            return ranking_.groups[index].has_winner ? cell(index) : Value{};
          }};
}

Field BestValues::of_runner_up(const std::string& name, const std::string& column) const {
  return {name, [this, &cells = results_->cases.column(column)](std::size_t index) {
            const auto& row = ranking_.groups[index].runner_up;
            return row ? cells.at(*row) : Value{};
          }};
}

View BestValues::view() const {
  const std::vector<RankedGroup>& groups = ranking_.groups;
  View view{heading_of(*results_), Grid(groups.size()), remarks_on(*results_, false),
            count_each(leads_, lead_names)};
  Grid& grid = view.grid;
  const auto add_stored = [&](const std::string& title, const std::string& name, auto row_of) {
    const Column& column = results_->cases.column(name);
    grid.add(title, alignment_of(column), [&](std::size_t index) {
      const std::optional<std::size_t> row = std::invoke(row_of, groups[index]);
      if (!row) return std::string();
      const bool is_unset = name == name_ && is_unset_integer(results_->cases, column, *row);
      return is_unset ? "unset" : cell_text(*results_, column, *row);
    });
  };
  const auto add_time = [&](const Field& field) {
    grid.add("median", 'r', [&](std::size_t index) {
      const Value time_s = field.cell(index);
      return is_set(time_s) ? format_time(std::get<double>(time_s)) : "";
    });
  };
  for (const std::string& other : ranking_.others) add_stored(other, other, &RankedGroup::row);
  add_stored("best " + name_, name_, [](const RankedGroup& group) {
    return group.has_winner ? std::optional(group.row) : std::nullopt;
  });
  add_time(of_winner("median_s"));
  add_stored("runner-up", name_, &RankedGroup::runner_up);
  add_time(of_runner_up("", "median_s"));
  grid.add("runner-up/best", 'r',
           [&](std::size_t at) { return format_ratio(groups[at].ratio.median); });
  grid.add("95% interval", 'r', [&](std::size_t at) {
    return format_ratio_interval(groups[at].ratio.ci_low, groups[at].ratio.ci_high);
  });
  grid.add("lead", 'l', [&](std::size_t at) { return leads_[at]; });
  grid.add("not ok", 'r', [&](std::size_t at) {
    return groups[at].not_ok > 0 ? std::to_string(groups[at].not_ok) : "";
  });
  if (const std::string gap = incompleteness(*results_); !gap.empty()) view.totals += "; " + gap;
  return view;
}

Sheet BestValues::sheet() const {
  const std::vector<RankedGroup>& groups = ranking_.groups;
  Sheet sheet{groups.size(), {}};
  for (const std::string& other : ranking_.others) sheet.fields.push_back(of_group(other));
  sheet.fields.insert(sheet.fields.end(),
                      {of_winner(name_),
                       of_winner("case"),
                       of_winner("median_s"),
                       of_runner_up("run_runner_up", name_),
                       of_runner_up("run_runner_up_case", "case"),
                       of_runner_up("run_runner_up_s", "median_s"),
                       {"run_ratio", [&](std::size_t at) { return groups[at].ratio.median; }},
                       {"run_ratio_low", [&](std::size_t at) { return groups[at].ratio.ci_low; }},
                       {"run_ratio_high", [&](std::size_t at) { return groups[at].ratio.ci_high; }},
                       {"run_lead", [this](std::size_t at) { return leads_[at]; }},
                       {"run_not_ok", [&](std::size_t at) { return groups[at].not_ok; }}});
  return sheet;
}

}  // namespace assay::host
