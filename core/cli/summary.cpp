#include "cli/summary.hpp"

#include "cli/remarks.hpp"
#include "cli/text_table.hpp"
#include "common/units.hpp"
#include "common/verdict.hpp"

#include <cmath>
#include <functional>
#include <span>

namespace assay::host {
namespace {

// Builds the table a column at a time.
class Grid {
 public:
  explicit Grid(std::size_t rows) : rows_(rows + 1) {}

  // A column with nothing in it is left out.
  void add(const std::string& title, char alignment,
           const std::function<std::string(std::size_t)>& cell) {
    bool used = false;
    for (std::size_t row = 1; row < rows_.size(); ++row) {
      used |= !rows_[row].emplace_back(cell(row - 1)).empty();
    }
    rows_[0].push_back(used ? title : "");
    alignment_ += alignment;
  }

  std::string text() const { return align_columns(rows_, alignment_); }

 private:
  std::vector<Names> rows_;
  std::string alignment_;
};

std::string cell_text(const Value& value) {
  const double* real = std::get_if<double>(&value);
  if (real == nullptr) return to_text(value);
  return std::isnan(*real) ? "" : fmt::format("{:.8g}", *real);
}

bool varies(const Column& column) {
  const std::string first = cell_text(column.at(0));
  for (std::size_t row = 1; row < column.size(); ++row) {
    if (cell_text(column.at(row)) != first) return true;
  }
  return false;
}

bool is_setting(const Column& column) {
  return column.role == "parameter" || column.name == "seed";
}

std::string limit_text(const Table& machines, const char* column, std::size_t row) {
  const std::string rate =
      machines.has(column) ? format_rate(machines.get<Reals>(column)[row], "B") : "";
  return rate.empty() ? "" : " (" + rate + ")";
}

std::string format_heading(const Results& results) {
  auto title = attribute<std::string>(results.attributes, "name");
  const auto description = attribute<std::string>(results.attributes, "description");
  if (!description.empty()) title += ": " + description;
  Names lines{printable(title)};
  const Table& machines = results.machines;
  for (std::size_t row = 0; row < machines.rows(); ++row) {
    const std::string& gpu = machines.get<Texts>("gpu")[row];
    std::string line = fmt::format("{}, {} cores{}", machines.get<Texts>("cpu")[row],
                                   machines.get<Integers>("cores")[row],
                                   limit_text(machines, "memory_bytes_per_s", row));
    if (!gpu.empty()) line += ", " + gpu + limit_text(machines, "gpu_bytes_per_s", row);
    if (!contains(lines, printable(line))) lines.push_back(printable(line));
  }
  return join(lines, "\n") + '\n';
}

std::string format_constants(const Table& cases) {
  Names words{cases.get<Texts>("plugin")[0] + ":"};
  for (const Column& column : cases.columns) {
    const std::string value = cell_text(column.at(0));
    if (is_setting(column) && !value.empty() && !varies(column)) {
      words.push_back(column.name + "=" + value);
    }
  }
  return printable(join(words, " ")) + '\n';
}

void add_comparison(Grid& grid, const Table& cases) {
  const auto& their_s = cases.get<Reals>("run_against_s");
  const auto& ratio = cases.get<Reals>("run_ratio");
  const auto& low = cases.get<Reals>("run_ratio_low");
  const auto& high = cases.get<Reals>("run_ratio_high");
  const auto& verdicts = cases.get<Texts>("run_verdict");
  grid.add("against", 'r', [&](std::size_t row) { return format_time(their_s[row]); });
  grid.add("ratio", 'r', [&](std::size_t row) {
    return std::isnan(ratio[row]) ? "" : fmt::format("{:.3f}", ratio[row]);
  });
  grid.add("95% interval", 'r', [&](std::size_t row) {
    return std::isnan(low[row]) ? "" : fmt::format("{:.3f}–{:.3f}", low[row], high[row]);
  });
  grid.add("verdict", 'l', [&](std::size_t row) { return verdicts[row]; });
}

std::string format_share(double share) {
  if (std::isnan(share)) return {};
  return share < 0.0095 ? "<1%" : fmt::format("{:.0f}%", 100 * share);
}

std::string format_cases(const Table& cases) {
  Grid grid(cases.rows());
  const auto add_stored = [&](const Column& column) {
    grid.add(column.name, std::holds_alternative<Texts>(column.values) ? 'l' : 'r',
             [&](std::size_t row) { return cell_text(column.at(row)); });
  };
  const auto add_figure = [&](const char* title, const char* name, auto format) {
    const auto& values = cases.get<Reals>(name);
    grid.add(title, 'r', [&](std::size_t row) { return format(values[row]); });
  };
  add_stored({"case", "", "", cases.get<Integers>("case")});
  for (const Column& column : cases.columns) {
    if (is_setting(column) && varies(column)) add_stored(column);
  }
  add_stored({"variant", "", "", cases.get<Texts>("variant")});
  add_figure("median", "median_s", format_time);
  if (cases.has("run_verdict")) {
    add_comparison(grid, cases);
  } else {
    const auto& low = cases.get<Reals>("ci_low_s");
    const auto& high = cases.get<Reals>("ci_high_s");
    grid.add("95% interval", 'r',
             [&](std::size_t row) { return format_interval(low[row], high[row]); });
    add_figure("throughput", "items_per_s", [](double rate) { return format_rate(rate); });
    add_figure("bandwidth", "bytes_per_s", [](double rate) { return format_rate(rate, "B"); });
    if (cases.has("run_bandwidth_share"))
      add_figure("of limit", "run_bandwidth_share", format_share);
    add_figure("speed-up", "speedup",
               [](double ratio) { return std::isnan(ratio) ? "" : format_number(ratio) + "×"; });
  }
  add_stored({"status", "", "", cases.get<Texts>("status")});
  return grid.text();
}

std::string count_each(const Texts& cells, std::span<const char* const> names) {
  Names counts;
  for (const char* name : names) {
    const auto count = std::count(cells.begin(), cells.end(), name);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, name));
  }
  return counts.empty() ? "no cases" : join(counts);
}

std::string format_totals(const Results& results) {
  const auto& statuses = results.cases.get<Texts>("status");
  std::string text = count_each(statuses, status_names);
  if (results.cases.has("run_verdict"))
    text += "; " + count_each(results.cases.get<Texts>("run_verdict"), verdict_names);
  if (attribute<std::int64_t>(results.attributes, "complete") == 0) {
    text += fmt::format("; incomplete: {} of {} cases", statuses.size(),
                        attribute<std::int64_t>(results.attributes, "planned_cases"));
  }
  return text + '\n';
}

}  // namespace

std::string format_summary(const Results& results) {
  std::string text = format_heading(results);
  if (results.cases.rows() > 0) {
    text += format_constants(results.cases) + '\n';
    text += format_cases(results.cases);
    text += format_remarks(results);
  }
  return text + '\n' + format_totals(results);
}

}  // namespace assay::host
