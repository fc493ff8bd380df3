// Compares two result files, case by case.
#include "cli/commands.hpp"
#include "cli/formats.hpp"
#include "common/units.hpp"
#include "common/verdict.hpp"
#include "results/archive.hpp"
#include "results/case_keys.hpp"
#include "results/case_times.hpp"
#include "results/matching.hpp"
#include "results/origins.hpp"
#include "views/differences.hpp"
#include "views/remarks.hpp"
#include "views/summary.hpp"

#include <cmath>

namespace assay::host {
namespace {

constexpr const char* only_old = "only old";
constexpr const char* only_new = "only new";

bool is_compared(const std::string& name, const std::string& role) {
  constexpr auto needed = std::to_array<std::string_view>({"case",
                                                           "plugin",
                                                           "variant",
                                                           "seed",
                                                           "cache",
                                                           "run_chosen",
                                                           "run_unset",
                                                           "status",
                                                           "message",
                                                           "median_s",
                                                           "ci_low_s",
                                                           "ci_high_s",
                                                           "run_throttled_by",
                                                           "run_other_processes",
                                                           "run_inputs",
                                                           "time_s",
                                                           "machine",
                                                           "run_input_files",
                                                           "run_upper_bound",
                                                           "run_disturbed_by",
                                                           "run_resolution_s",
                                                           "run_drift",
                                                           "run_yardstick_s"});
  return role == "parameter" || contains(needed, name);
}

// One of the two files.
struct Side {
  using Row = std::optional<std::size_t>;

  std::string file;
  Row Match::*row;
  Results results = read_latest(file, is_compared);
  std::vector<CaseTimes> times = times_of_cases(results);
  Origins origins{results};
  const Texts* statuses = &results.cases.get<Texts>("status");

  bool is_ok(const Match& match) const { return match.*row && (*statuses)[*(match.*row)] == "ok"; }
  std::string shown(const Column& column, const Match& match) const {
    return cell_text(results, column, *(match.*row));
  }
  std::string in_full(const Column& column, const Match& match) const {
    const std::string text = shown(column, match);
    if (text.empty()) return "unset";
    return std::holds_alternative<Reals>(column.values) ? to_text(column.at(*(match.*row))) : text;
  }
  const CaseTimes& times_of(const Match& match) const {
    static const CaseTimes none;
    return match.*row ? times[*(match.*row)] : none;
  }

  // A case without a time shows why.
  std::string outcome(const Match& match) const {
    if (!(match.*row)) return {};
    if (!is_ok(match)) return (*statuses)[*(match.*row)];
    return (times_of(match).is_upper_bound ? "≤ " : "") +
           format_time(times_of(match).summary.median);
  }

  std::string heading(const char* side) const {
    Names parts = machines_of(results);
    parts.insert(parts.begin(), {file, attribute<std::string>(results.attributes, "started")});
    std::erase(parts, "");
    return fmt::format("{}: {}", side, join(parts, "; "));
  }
};

class FileComparison {
 public:
  explicit FileComparison(const CompareOptions& options)
      : old_{options.old_file, &Match::old_row},
        new_{options.new_file, &Match::new_row},
        matches_(match_cases(old_.results.cases, new_.results.cases)),
        columns_(telling_columns(old_.results.cases, new_.results.cases)),
        threshold_(options.threshold) {
    for (const Match& match : matches_) {
      const bool is_alike = changed_inputs_.emplace_back(changed_inputs(match)).empty();
      ratios_.push_back(is_alike ? compare_times(new_.times_of(match), old_.times_of(match))
                                 : TimeRatio{});
      verdicts_.emplace_back(is_alike ? verdict_of(match, ratios_.back())
                                      : verdict_name(Verdict::unpaired));
    }
    warnings_ = differences_between(old_.results, new_.results);
    note_changed_settings();
    note_origins();
    note_few_samples();
  }

  const Names& warnings() const { return warnings_; }

  bool has(Verdict verdict) const {
    return contains(verdicts_, std::string_view(verdict_name(verdict)));
  }

  bool compared_any() const {
    return std::ranges::any_of(verdicts_, [](const std::string& verdict) {
      return verdict != only_old && verdict != only_new &&
             verdict != verdict_name(Verdict::unpaired);
    });
  }

  // Empty if the new file is all that it was meant to be.
  std::string unfinished_work() const {
    if (const std::string gap = incompleteness(new_.results); !gap.empty())
      return gap + "; --resume runs the rest";
    const bool is_shard = attribute<std::int64_t>(new_.results.attributes, "shards") > 1;
    return is_shard && contains(verdicts_, std::string_view(only_old))
               ? "only a shard; merge it with the others first"
               : "";
  }

  View view() const {
    std::vector<const char*> names(verdict_names.begin(), verdict_names.end());
    names.insert(names.end(), {only_old, only_new});
    return {
        {old_.heading("old"), new_.heading("new")},
        grid(),
        messages(),
        fmt::format("{}; the threshold is {:g}%", count_each(verdicts_, names), 100 * threshold_)};
  }

  Sheet sheet() const {
    Sheet sheet{matches_.size(), {stored("case", new_, "case")}};
    for (const char* name : {"plugin", "variant"}) sheet.fields.push_back(setting(name));
    for (const Column& column : new_.results.cases.columns) {
      if (is_setting(column)) sheet.fields.push_back(setting(column.name));
    }
    const auto median_of = [this](const Side& side) {
      return [this, &side](std::size_t at) { return side.times_of(matches_[at]).summary.median; };
    };
    sheet.fields.insert(sheet.fields.end(),
                        {stored("status", new_, "status"),
                         {"median_s", median_of(new_)},
                         stored("run_against_case", old_, "case"),
                         stored("run_against_status", old_, "status"),
                         {"run_against_s", median_of(old_)},
                         {"run_ratio", [this](std::size_t at) { return ratios_[at].median; }},
                         {"run_ratio_low", [this](std::size_t at) { return ratios_[at].ci_low; }},
                         {"run_ratio_high", [this](std::size_t at) { return ratios_[at].ci_high; }},
                         {"run_verdict", [this](std::size_t at) { return verdicts_[at]; }}});
    return sheet;
  }

 private:
  const char* verdict_of(const Match& match, const Summary& ratio) const {
    if (!match.old_row) return only_new;
    if (!match.new_row) return only_old;
    if (!old_.is_ok(match)) return verdict_name(Verdict::unpaired);
    return verdict_name(new_.is_ok(match) ? judge(ratio, threshold_) : Verdict::broken);
  }

  Names changed_inputs(const Match& match) const {
    if (!old_.is_ok(match) || !new_.is_ok(match)) return {};
    return new_.origins.changed_inputs(*match.new_row, old_.origins, *match.old_row);
  }

  // Where each file has one machine, differences_between has said how they differ.
  void note_origins() {
    const auto& numbers = new_.results.cases.get<Integers>("case");
    const bool has_several = old_.origins.among_machines() != Mismatch::none ||
                             new_.origins.among_machines() != Mismatch::none;
    Remarks changes;
    for (std::size_t at = 0; at < matches_.size(); ++at) {
      const Match& match = matches_[at];
      if (!old_.is_ok(match) || !new_.is_ok(match)) continue;
      if (const Names& files = changed_inputs_[at]; !files.empty()) {
        changes.add(numbers[*match.new_row],
                    "not compared, since the contents of " + join(files) + " differ");
      } else if (has_several) {
        const std::string was = old_.origins.machine_of(*match.old_row);
        const std::string is = new_.origins.machine_of(*match.new_row);
        if (was != is)
          changes.add(numbers[*match.new_row], fmt::format("the machine was {}, is {}", was, is));
      }
    }
    for (const std::string& line : changes.lines()) warnings_.push_back("warning: new " + line);
  }

  // Cases that were asked for alike can still have run with different values.
  void note_changed_settings() {
    const auto& numbers = new_.results.cases.get<Integers>("case");
    for (const std::string& name : columns_) {
      const Column& before = old_.results.cases.column(name);
      const Column& after = new_.results.cases.column(name);
      Remarks changes;
      for (const Match& match : matches_) {
        if (!old_.is_ok(match) || !new_.is_ok(match)) continue;
        if (is_same_setting(old_.results.cases, *match.old_row, new_.results.cases, *match.new_row,
                            name))
          continue;
        changes.add(numbers[*match.new_row],
                    fmt::format("{} was {}, is {}", name, old_.in_full(before, match),
                                new_.in_full(after, match)));
      }
      constexpr std::size_t most_lines = 4;
      Names lines = changes.lines();
      if (lines.size() > most_lines) {
        lines.resize(most_lines);
        lines.back() += ", and so on";
      }
      for (const std::string& line : lines) warnings_.push_back("warning: new " + line);
    }
  }

  void note_few_samples() {
    const auto count = std::ranges::count_if(ratios_, [](const Summary& ratio) {
      return !std::isnan(ratio.median) && std::isnan(ratio.ci_low);
    });
    if (count == 0) return;
    warnings_.push_back(fmt::format(
        "warning: {} undecided for want of six samples on each side; raise measure.min_samples",
        count));
  }

  Field stored(const std::string& name, const Side& side, const std::string& column) const {
    const Column* cells = find_named(side.results.cases.columns, column);
    return {name, [this, cells, row = side.row](std::size_t at) {
              const Side::Row& found = matches_[at].*row;
              return found && cells != nullptr ? cells->at(*found) : Value{};
            }};
  }

  // The new one, unless only the old case got far enough to have all its values.
  const Side* side_with(const std::string& name, const Match& match) const {
    const bool is_old = !match.new_row || (old_.is_ok(match) && !new_.is_ok(match));
    if (is_old && old_.results.cases.has(name)) return &old_;
    return match.new_row ? &new_ : nullptr;
  }

  Field setting(const std::string& name) const {
    return {name, [this, name](std::size_t at) {
              const Side* side = side_with(name, matches_[at]);
              return side != nullptr ? stored(name, *side, name).cell(at) : Value{};
            }};
  }

  Names shown_columns() const {
    Names names;
    for (const Column& column : new_.results.cases.columns) {
      const Column* before = find_named(old_.results.cases.columns, column.name);
      const bool tells = before == nullptr ? is_setting(column) && varies(column)
                                           : contains(columns_, column.name);
      const bool follows = tells && before != nullptr &&
                           is_never_chosen(old_.results.cases, *before) &&
                           is_never_chosen(new_.results.cases, column);
      if (tells && !follows && column.name != "variant") names.push_back(column.name);
    }
    names.emplace_back("variant");
    return names;
  }

  Grid grid() const {
    Grid grid(matches_.size());
    const auto add = [&](const Field& field, char alignment) {
      grid.add(field.name, alignment, [&](std::size_t at) { return cell_text(field.cell(at)); });
    };
    add(stored("old case", old_, "case"), 'r');
    add(stored("new case", new_, "case"), 'r');
    for (const std::string& name : shown_columns()) {
      grid.add(name, alignment_of(new_.results.cases.column(name)), [&](std::size_t at) {
        const Side* side = side_with(name, matches_[at]);
        return side != nullptr ? side->shown(side->results.cases.column(name), matches_[at]) : "";
      });
    }
    grid.add("old", 'r', [&](std::size_t at) { return old_.outcome(matches_[at]); });
    grid.add("new", 'r', [&](std::size_t at) { return new_.outcome(matches_[at]); });
    grid.add("new/old", 'r', [&](std::size_t at) { return format_ratio(ratios_[at].median); });
    grid.add("95% interval", 'r', [&](std::size_t at) {
      return format_ratio_interval(ratios_[at].ci_low, ratios_[at].ci_high);
    });
    grid.add("verdict", 'l', [&](std::size_t at) { return verdicts_[at]; });
    return grid;
  }

  // Why cases broke, or why a ratio may not be that of their medians.
  Names messages() const {
    const auto& numbers = new_.results.cases.get<Integers>("case");
    const auto& texts = new_.results.cases.get<Texts>("message");
    Remarks remarks;
    for (std::size_t at = 0; at < matches_.size(); ++at) {
      const Match& match = matches_[at];
      if (!match.new_row || !old_.is_ok(match)) continue;
      const std::size_t row = *match.new_row;
      if (!new_.is_ok(match)) remarks.add(numbers[row], new_.outcome(match) + ": " + texts[row]);
      if (ratios_[at].had_unlike_cores)
        remarks.add(numbers[row], "the cores were slower in one run, which the ratio allows for");
    }
    return remarks.lines();
  }

  Side old_;
  Side new_;
  std::vector<Match> matches_;
  Names columns_;
  double threshold_;
  std::vector<TimeRatio> ratios_;
  Texts verdicts_;
  std::vector<Names> changed_inputs_;
  Names warnings_;
};

}  // namespace

int compare_command(const CompareOptions& options) {
  const FileComparison comparison(options);
  if (options.format == Format::markdown) {  // It is pasted where stderr does not go.
    View view = comparison.view();
    append(view.remarks, comparison.warnings());
    print(as_markdown(view));
  } else {
    print_as(options.format, comparison);
  }
  std::fflush(stdout);  // So that the warnings stand below a long table; main checks for errors.
  for (const std::string& warning : comparison.warnings()) notice(warning);
  if (!comparison.compared_any())
    fail("no case that is ok in the old file is in the new one, with the same inputs");
  if (const std::string gap = comparison.unfinished_work(); !gap.empty())
    fail("{} is {}", options.new_file, gap);
  return comparison.has(Verdict::slower) || comparison.has(Verdict::broken) ? exit_failure : 0;
}

}  // namespace assay::host
