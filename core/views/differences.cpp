#include "views/differences.hpp"

#include "results/anonymous.hpp"
#include "views/remarks.hpp"
#include "views/summary.hpp"

namespace assay::host {
namespace {

std::string distinct_values(const Table& table, const char* name) {
  Names values;
  const Column* column = find_named(table.columns, name);
  for (std::size_t row = 0; column != nullptr && row < column->size(); ++row) {
    std::string value = cell_text(column->at(row));
    if (column->name == "hostname") value = as_host_code(value);
    if (!value.empty() && !contains(values, value)) values.push_back(value);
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
  for (const char* name : {"hostname", "cpu", "cores", "os"}) {
    note_change(changes, before.machines, after.machines, name);
  }
  // A run without CUDA cases does not look at the GPU.
  if (has_cuda_cases(before.cases) == has_cuda_cases(after.cases)) {
    for (const char* name : {"gpu", "driver"}) {
      note_change(changes, before.machines, after.machines, name);
    }
  }
  return changes;
}

void note_one_side(Names& warnings, const char* side, const Results& ours, const Results& theirs) {
  if (const std::string gap = incompleteness(ours); !gap.empty()) {
    warnings.push_back(fmt::format("warning: the {} file is {}", side, gap));
  }
  for (const std::string& remark : remarks_on(ours, false)) {
    warnings.push_back(fmt::format("in the {} file, {}", side, remark));
  }
  Names own;
  for (const Column& column : ours.cases.columns) {
    if (column.role == "parameter" && !theirs.cases.has(column.name)) own.push_back(column.name);
  }
  if (!own.empty()) {
    warnings.push_back(fmt::format(
        "warning: cases are matched without {}, which only the {} file has", join(own), side));
  }
}

}  // namespace

Names differences_between(const Results& old_results, const Results& new_results) {
  Names warnings;
  if (const Names changes = machine_changes(old_results, new_results); !changes.empty()) {
    warnings.push_back("warning: the machines differ: " + join(changes, "; "));
  }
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

}  // namespace assay::host
