#include "views/comparison.hpp"

#include "common/units.hpp"
#include "compare/row_keys.hpp"
#include "views/remarks.hpp"
#include "views/summary.hpp"

namespace assay::host {
namespace {

// One file's part in one compared case.
struct Half {
  const ComparedFile* file;
  std::optional<std::size_t> row;

  Value operator[](const std::string& column) const {
    return row ? Row{&file->results.cases, *row}[column] : Value{};
  }
  double median_s() const { return row ? file->times[*row].summary.median : not_a_number; }

  // A case without a time shows why.
  std::string outcome() const {
    if (!file->is_ok(row)) return to_text((*this)["status"]);
    return (file->times[*row].is_upper_bound ? "≤ " : "") + format_time(median_s());
  }
};

struct Halves {
  const FileComparison* files;

  const ComparedCase& both(std::size_t at) const { return files->cases[at]; }
  Half before(std::size_t at) const { return {&files->before, both(at).old_row}; }
  Half after(std::size_t at) const { return {&files->after, both(at).new_row}; }

  // The new one, unless only the old case got far enough to have all its values.
  Half with(const std::string& setting, std::size_t at) const {
    const bool is_old = !both(at).new_row || both(at).verdict == Verdict::broken;
    return is_old && files->before.results.cases.has(setting) ? before(at) : after(at);
  }
};

std::string file_heading(const char* side, const ComparedFile& file) {
  Names parts = machines_of(file.results);
  parts.insert(parts.begin(), {file.path, file.results.attributes.text("started")});
  std::erase(parts, "");
  return fmt::format("{}: {}", side, join(parts, "; "));
}

Names shown_columns(const Table& before, const Table& after) {
  const Names telling = telling_columns(before, after);
  Names names;
  for (const Column& column : after.columns) {
    const Column* old = find_named(before.columns, column.name);
    const bool tells =
        old == nullptr ? is_setting(column) && varies(column) : contains(telling, column.name);
    const bool follows =
        tells && old != nullptr && is_never_chosen(before, *old) && is_never_chosen(after, column);
    if (tells && !follows && column.name != "variant") names.push_back(column.name);
  }
  names.emplace_back("variant");
  return names;
}

Grid grid_of_comparison(const FileComparison& files) {
  const Halves cases{&files};
  const Table& after = files.after.results.cases;
  Grid grid(files.cases.size());
  grid.add("old case", 'r', [&](std::size_t at) { return to_text(cases.before(at)["case"]); });
  grid.add("new case", 'r', [&](std::size_t at) { return to_text(cases.after(at)["case"]); });
  for (const std::string& name : shown_columns(files.before.results.cases, after)) {
    grid.add(name, alignment_of(after.column(name)), [&](std::size_t at) {
      const auto [file, row] = cases.with(name, at);
      return row ? cell_text(file->results, file->results.cases.column(name), *row) : "";
    });
  }
  grid.add("old", 'r', [&](std::size_t at) { return cases.before(at).outcome(); });
  grid.add("new", 'r', [&](std::size_t at) { return cases.after(at).outcome(); });
  grid.add("new/old", 'r',
           [&](std::size_t at) { return format_ratio(cases.both(at).ratio.median); });
  grid.add("95% interval", 'r', [&](std::size_t at) {
    return format_ratio_interval(cases.both(at).ratio.ci_low, cases.both(at).ratio.ci_high);
  });
  grid.add("verdict", 'l', [&](std::size_t at) { return verdict_name(cases.both(at).verdict); });
  return grid;
}

}  // namespace

View view_of(const FileComparison& comparison) {
  const Table& after = comparison.after.results.cases;
  const auto& numbers = after.get<Integers>("case");
  Texts verdicts;
  Remarks remarks;  // Why cases broke, or why a ratio may not be that of their medians.
  for (const ComparedCase& one : comparison.cases) {
    verdicts.emplace_back(verdict_name(one.verdict));
    if (one.verdict == Verdict::broken) {
      const Row row{&after, *one.new_row};
      remarks.add(numbers[row.index], to_text(row["status"]) + ": " + to_text(row["message"]));
    }
    if (one.ratio.had_unlike_cores)
      remarks.add(numbers[*one.new_row],
                  "the cores were slower in one run, which the ratio allows for");
  }
  return {{file_heading("old", comparison.before), file_heading("new", comparison.after)},
          grid_of_comparison(comparison),
          remarks.lines(),
          fmt::format("{}; the threshold is {:g}%", count_each(verdicts, verdict_names),
                      100 * comparison.threshold)};
}

Sheet sheet_of(const FileComparison& comparison) {
  const Halves cases{&comparison};
  Sheet sheet{comparison.cases.size(),
              {{"case", [=](std::size_t at) { return cases.after(at)["case"]; }}}};
  Names settings{"plugin", "variant"};
  for (const Column& column : comparison.after.results.cases.columns)
    if (is_setting(column)) settings.push_back(column.name);
  for (const std::string& name : settings)
    sheet.fields.push_back({name, [=](std::size_t at) { return cases.with(name, at)[name]; }});
  sheet.fields.insert(
      sheet.fields.end(),
      {{"status", [=](std::size_t at) { return cases.after(at)["status"]; }},
       {"median_s", [=](std::size_t at) { return cases.after(at).median_s(); }},
       {"run_against_case", [=](std::size_t at) { return cases.before(at)["case"]; }},
       {"run_against_status", [=](std::size_t at) { return cases.before(at)["status"]; }},
       {"run_against_s", [=](std::size_t at) { return cases.before(at).median_s(); }},
       {"run_ratio", [=](std::size_t at) { return cases.both(at).ratio.median; }},
       {"run_ratio_low", [=](std::size_t at) { return cases.both(at).ratio.ci_low; }},
       {"run_ratio_high", [=](std::size_t at) { return cases.both(at).ratio.ci_high; }},
       {"run_verdict", [=](std::size_t at) { return verdict_name(cases.both(at).verdict); }}});
  return sheet;
}

}  // namespace assay::host
