#include "views/summary.hpp"

#include "common/units.hpp"
#include "compare/case_times.hpp"
#include "compare/row_keys.hpp"
#include "compare/searches.hpp"
#include "compare/verdict.hpp"
#include "protocol/outcome.hpp"
#include "views/figures.hpp"
#include "views/remarks.hpp"
#include "views/winners.hpp"

#include <cmath>
#include <ranges>

namespace assay::host {
namespace {

// A row with the value that all cases share, if they do. A case that failed before its plugin
// filled a parameter in does not count as another value.
std::optional<std::size_t> shared_value_row(const Table& cases, const Column& column) {
  const auto is_unset = [&](std::size_t row) { return is_unset_integer(cases, column, row); };
  const auto rows = std::views::iota(std::size_t{0}, cases.rows());
  if (!varies(column) &&
      std::ranges::all_of(rows, [&](auto row) { return is_unset(row) == is_unset(0); }))
    return 0;
  if (!is_never_chosen(cases, column)) return {};
  const auto& statuses = cases.get<Texts>("status");
  std::optional<std::size_t> first;
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    if (statuses[row] != "ok" && looks_unset(column, row)) continue;
    if (!first) first = row;
    if (cell_key(column, row) != cell_key(column, *first) || is_unset(row) != is_unset(*first))
      return {};
  }
  return first;
}

std::string limit_text(const Table& machines, bool on_gpu, std::size_t row) {
  for (const bool is_lower_bound : {false, true}) {
    const std::string column = bandwidth_column(on_gpu, is_lower_bound);
    const std::string rate =
        machines.has(column) ? format_rate(machines.get<Reals>(column)[row], "B") : "";
    if (!rate.empty()) return fmt::format(" ({}{})", is_lower_bound ? "≥ " : "", rate);
  }
  return {};
}

std::string format_constants(const Results& results) {
  const Table& cases = results.cases;
  Names words{cases.get<Texts>("plugin")[0] + ":"};
  for (const Column& column : cases.columns) {
    const auto row = is_setting(column) ? shared_value_row(cases, column) : std::nullopt;
    const std::string value = row ? cell_text(results, column, *row) : "";
    if (!value.empty()) words.push_back(column.name + "=" + value);
  }
  return join(words, " ");
}

void add_comparison(Grid& grid, const Table& cases) {
  const auto& their_s = cases.get<Reals>("run_against_s");
  const auto& ratio = cases.get<Reals>("run_ratio");
  const auto& low = cases.get<Reals>("run_ratio_low");
  const auto& high = cases.get<Reals>("run_ratio_high");
  const auto& verdicts = cases.get<Texts>("run_verdict");
  grid.add("against", 'r', [&](std::size_t row) { return format_time(their_s[row]); });
  grid.add("ratio", 'r', [&](std::size_t row) { return format_ratio(ratio[row]); });
  grid.add("95% interval", 'r',
           [&](std::size_t row) { return format_ratio_interval(low[row], high[row]); });
  grid.add("verdict", 'l', [&](std::size_t row) { return verdicts[row]; });
}

Names explanations_of(const Table& cases) {
  const auto sentences = cases.get_or<Texts>("run_explanation", "");
  Names lines;
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    if (sentences[row].empty()) continue;
    lines.push_back(fmt::format("case {}, {}: {}", cases.get<Integers>("case")[row],
                                cases.get<Texts>("variant")[row], sentences[row]));
  }
  return lines;
}

// `whole` decides which settings get a column.
Grid grid_of_cases(const Results& results, const Table& whole) {
  const Table& cases = results.cases;
  Grid grid(cases.rows());
  const auto add_stored = [&](const Column& column) {
    grid.add(column.name, alignment_of(column), [&](std::size_t row) {
      const bool is_idle = is_listed(column.name, results.attributes.text("tuned")) &&
                           is_listed(column.name, cases.get<Texts>("ignored")[row]);
      return is_idle ? "" : cell_text(results, column, row);
    });
  };
  Figures figures(grid, cases);
  add_stored(cases.column("case"));
  for (const Column& column : cases.columns)
    if (is_setting(column) && !shared_value_row(whole, whole.column(column.name)))
      add_stored(column);
  add_stored(cases.column("variant"));
  figures.add_median();
  if (cases.has("run_verdict")) {
    add_comparison(grid, cases);
  } else {
    const auto& low = cases.get<Reals>("ci_low_s");
    const auto& high = cases.get<Reals>("ci_high_s");
    grid.add("95% interval", 'r',
             [&](std::size_t row) { return format_interval(low[row], high[row]); });
    figures.add_rates();
  }
  figures.add_resources();
  figures.add_probed(results.attributes);
  figures.add_metrics();
  figures.add_stored(Objective(results).column);
  if (cases.has("run_inputs")) {
    const auto& inputs = cases.get<Texts>("run_inputs");
    grid.add("inputs", 'l', [&](std::size_t row) { return inputs[row] == "same" ? "same" : ""; });
  }
  add_stored(cases.column("status"));
  if (!is_tuned(results)) return grid;
  grid.add("search", 'l', [&](std::size_t row) {
    if (cases.get<Integers>("run_best")[row] != 0) return "winner";
    if (cases.get<Integers>("run_playoff")[row] != 0) return "finalist";
    return cases.get<Texts>("stopped_by")[row] == "dropped" ? "dropped" : "";
  });
  return grid;
}

std::string format_totals(const Results& results) {
  Names parts{count_each(results.cases.get<Texts>("status"), status_names)};
  if (results.cases.has("run_verdict"))
    parts.push_back(count_each(results.cases.get<Texts>("run_verdict"), verdict_names));
  if (const auto bounds = std::ranges::count(upper_bounds(results.cases), 1); bounds > 0)
    parts.push_back(fmt::format("{} with only an upper bound", bounds));
  parts.push_back(incompleteness(results));
  std::erase(parts, "");
  return join(parts, "; ");
}

}  // namespace

Names machines_of(const Results& results) {
  const Table& machines = results.machines;
  Names lines;
  for (std::size_t row = 0; row < machines.rows(); ++row) {
    const auto cell = [&](const char* name) {
      return machines.has(name) ? cell_text(machines.column(name).at(row)) : "";
    };
    std::string line =
        fmt::format("{}, {} cores{}", cell("cpu"), cell("cores"), limit_text(machines, false, row));
    if (!cell("gpu").empty()) line += ", " + cell("gpu") + limit_text(machines, true, row);
    if (!contains(lines, line)) lines.push_back(line);
  }
  return lines;
}

Names heading_of(const Results& results) {
  auto title = results.attributes.text("name");
  const auto description = results.attributes.text("description");
  if (!description.empty()) title += ": " + description;
  Names lines = machines_of(results);
  lines.insert(lines.begin(), title);
  if (results.cases.rows() > 0) lines.push_back(format_constants(results));
  return lines;
}

std::string incompleteness(const Results& results) {
  if (results.attributes.number("complete") != 0) return {};
  const auto planned = results.attributes.number("planned_cases");
  if (planned == unknown_count)
    return fmt::format("incomplete: {} cases so far", results.cases.rows());
  return fmt::format("incomplete: {} of {} cases", results.cases.rows(), planned);
}

View summary_of(const Results& results) {
  if (is_tuned(results)) return summary_of(results, top_rows(results, 10));
  return {heading_of(results), grid_of_cases(results, results.cases), remarks_on(results, true),
          format_totals(results), explanations_of(results.cases)};
}

View summary_of(const Results& results, const std::vector<std::size_t>& rows) {
  constexpr std::size_t most_messages = 5;
  Results part{results.attributes, pick_rows(results.cases, rows), {}, {}};
  for (const SearchRows& search : searches_in(results)) {
    for (std::size_t place = 0; place < rows.size() && search.finalists == 0; ++place)
      if (std::ranges::binary_search(search.all, rows[place]))
        part.cases.get<Integers>("run_best")[place] = 0;
  }
  Names conclusions = explanations_of(part.cases);
  append(conclusions, winners_of(results));
  return {heading_of(results), grid_of_cases(part, results.cases),
          remarks_on(results, true, most_messages), format_totals(results), conclusions};
}

}  // namespace assay::host
