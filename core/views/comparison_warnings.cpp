#include "common/reserved.hpp"
#include "compare/row_keys.hpp"
#include "store/anonymous.hpp"
#include "views/comparison.hpp"
#include "views/remarks.hpp"
#include "views/summary.hpp"

#include <cmath>

namespace assay::host {
namespace {

std::string distinct_values(const Table& table, const char* name) {
  Names values;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::string value = cell_text(Row{&table, row}[name]);
    if (std::string_view(name) == "hostname") value = as_host_code(value);
    if (!value.empty()) append_new(values, {value});
  }
  std::ranges::sort(values);
  return values.empty() ? "none" : join(values, " and ");
}

void note_change(Names& changes, const Table& before, const Table& after, const char* name) {
  const std::string was = distinct_values(before, name);
  const std::string is = distinct_values(after, name);
  if (was != is) changes.push_back(fmt::format("{} was {}, is {}", name, was, is));
}

bool has_cuda_cases(const Table& cases) {
  return std::ranges::any_of(cases.get<Texts>("variant"), is_cuda_variant);
}

Names machine_changes(const Results& before, const Results& after) {
  Names changes;
  for (const char* name : {"hostname", "cpu", "cores", "os"})
    note_change(changes, before.machines, after.machines, name);
  // A run without CUDA cases does not look at the GPU.
  if (has_cuda_cases(before.cases) == has_cuda_cases(after.cases))
    for (const char* name : {"gpu", "driver"})
      note_change(changes, before.machines, after.machines, name);
  return changes;
}

void note_one_side(Names& warnings, const char* side, const Results& ours, const Results& theirs) {
  if (const std::string gap = incompleteness(ours); !gap.empty())
    warnings.push_back(fmt::format("warning: the {} file is {}", side, gap));
  for (const std::string& remark : remarks_on(ours, false))
    warnings.push_back(fmt::format("in the {} file, {}", side, remark));
  Names own;
  for (const Column& column : ours.cases.columns)
    if (column.role == "parameter" && !theirs.cases.has(column.name)) own.push_back(column.name);
  if (!own.empty()) {
    warnings.push_back(fmt::format(
        "warning: cases are matched without {}, which only the {} file has", join(own), side));
  }
}

Names differences_between(const Results& old_results, const Results& new_results) {
  Names warnings;
  if (const Names changes = machine_changes(old_results, new_results); !changes.empty())
    warnings.push_back("warning: the machines differ: " + join(changes, "; "));
  Names changes;
  if (old_results.cases.rows() > 0 && new_results.cases.rows() > 0) {
    note_change(changes, old_results.cases, new_results.cases, "plugin");
    note_change(changes, old_results.cases, new_results.cases, "cache");
    const auto inputs_of = [](const Table& cases) {  // Files without the column had one input.
      return cases.has("run_inputs") ? distinct_values(cases, "run_inputs") : "same";
    };
    const std::string were = inputs_of(old_results.cases);
    const std::string are = inputs_of(new_results.cases);
    if (were != are && were != "none" && are != "none")
      changes.push_back(fmt::format("samples' inputs were {}, are {}", were, are));
  }
  for (const std::string& change : changes) warnings.push_back("warning: the " + change);
  note_one_side(warnings, "old", old_results, new_results);
  note_one_side(warnings, "new", new_results, old_results);
  return warnings;
}

bool are_both_ok(const FileComparison& files, const Match& match) {
  return files.before.is_ok(match.old_row) && files.after.is_ok(match.new_row);
}

std::string setting_in_full(const Results& results, const std::string& name, std::size_t row) {
  const Column& column = results.cases.column(name);
  const std::string text = cell_text(results, column, row);
  if (text.empty()) return "unset";
  return std::holds_alternative<Reals>(column.values) ? to_text(column.at(row)) : text;
}

// Cases that were asked for alike can still have run with different values.
Names changed_settings(const FileComparison& files) {
  const Results& before = files.before.results;
  const Results& after = files.after.results;
  const auto& numbers = after.cases.get<Integers>("case");
  Names all;
  for (const std::string& name : telling_columns(before.cases, after.cases)) {
    Remarks changes;
    for (const ComparedCase& one : files.cases) {
      if (!are_both_ok(files, one) ||
          is_same_setting(before.cases, *one.old_row, after.cases, *one.new_row, name))
        continue;
      changes.add(numbers[*one.new_row],
                  fmt::format("{} was {}, is {}", name, setting_in_full(before, name, *one.old_row),
                              setting_in_full(after, name, *one.new_row)));
    }
    constexpr std::size_t most_lines = 4;
    Names lines = changes.lines();
    if (lines.size() > most_lines) {
      lines.resize(most_lines);
      lines.back() += ", and so on";
    }
    append(all, lines);
  }
  return all;
}

// Where each file has one machine, differences_between has said how they differ.
Names changed_origins(const FileComparison& files) {
  const auto& numbers = files.after.results.cases.get<Integers>("case");
  const bool has_several = files.before.origins.among_machines() != Mismatch::none ||
                           files.after.origins.among_machines() != Mismatch::none;
  Remarks changes;
  for (const ComparedCase& one : files.cases) {
    if (!one.changed_inputs.empty()) {
      changes.add(numbers[*one.new_row],
                  "not compared, since the contents of " + join(one.changed_inputs) + " differ");
    } else if (has_several && are_both_ok(files, one)) {
      const std::string was = files.before.origins.machine_of(*one.old_row);
      const std::string is = files.after.origins.machine_of(*one.new_row);
      if (was != is)
        changes.add(numbers[*one.new_row], fmt::format("the machine was {}, is {}", was, is));
    }
  }
  return changes.lines();
}

}  // namespace

Names warnings_on(const FileComparison& comparison) {
  Names warnings = differences_between(comparison.before.results, comparison.after.results);
  for (const Names& lines : {changed_settings(comparison), changed_origins(comparison)})
    for (const std::string& line : lines) warnings.push_back("warning: new " + line);
  const auto unsampled = std::ranges::count_if(comparison.cases, [](const ComparedCase& one) {
    return !std::isnan(one.ratio.median) && std::isnan(one.ratio.ci_low);
  });
  if (unsampled > 0) {
    warnings.push_back(fmt::format(
        "warning: {} undecided for want of six samples on each side; raise measure.min_samples",
        unsampled));
  }
  return warnings;
}

}  // namespace assay::host
