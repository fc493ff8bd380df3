#include "store/builder.hpp"

#include <assay/support/staged_file.hpp>

#include <fcntl.h>
#include <fmt/chrono.h>
#include <unistd.h>

#include <cmath>
#include <numeric>

namespace assay::host {
namespace {

using Rows = std::vector<std::size_t>;

void require_even_columns(const Table& table) {
  for (const Column& column : table.columns)
    if (column.size() != table.rows())
      fail("column '{}' does not have one value for each row", column.name);
}

void number_rows(Table& table, const char* name) {
  if (table.columns.empty()) return;
  auto& numbers = table.get<Integers>(name);
  std::iota(numbers.begin(), numbers.end(), 0);
}

// Reals are measurements, which differ each time.
bool is_same_machine(const Table& known, std::size_t row, const Table& machine) {
  return std::ranges::all_of(machine.columns, [&](const Column& column) {
    return column.name == "machine" || std::holds_alternative<Reals>(column.values) ||
           (known.has(column.name) && known.column(column.name).at(row) == column.at(0));
  });
}

void keep_larger_measurements(Table& known, std::size_t row, const Table& machine) {
  for (const Column& column : machine.columns) {
    const auto* measured = std::get_if<Reals>(&column.values);
    if (measured == nullptr) continue;
    double& kept = known.get<Reals>(column.name)[row];
    kept = std::fmax(kept, measured->front());
  }
}

// In the columns of /cases that refer to /machines, machine n becomes numbers[n].
void renumber_machines(Table& cases, const Integers& numbers) {
  for (const char* name : {"machine", "run_against_machine"}) {
    if (!cases.has(name)) continue;
    for (std::int64_t& number : cases.get<Integers>(name)) {
      if (number >= std::ssize(numbers)) fail("there is no machine {}", number);
      if (number >= 0) number = numbers[number];
    }
  }
}

template <class Read>
auto as_usage_error(Read read) {
  try {
    return read();
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
}

// The journal may be emptied once the new name would survive a power cut.
void sync_folder(const fs::path& file) {
  const Descriptor folder(::open(fs::canonical(file).parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  if (folder >= 0) fsync(folder);  // Not every file system can.
}

}  // namespace

Integers ResultBuilder::add_machines(const Table& machines) {
  append_rows(machines_, pick_rows(machines, {}));
  Integers numbers;
  for (std::size_t index = 0; index < machines.rows(); ++index) {
    Table machine = pick_rows(machines, {index});
    std::size_t row = 0;
    while (row < machines_.rows() && !is_same_machine(machines_, row, machine)) ++row;
    if (row < machines_.rows())
      keep_larger_measurements(machines_, row, machine);
    else
      append_rows(machines_, std::move(machine));
    numbers.push_back(static_cast<std::int64_t>(row));
  }
  return numbers;
}

void ResultBuilder::add_tables(Results part) {
  for (const Table* table : {&part.cases, &part.samples, &part.machines, &part.kernels})
    require_even_columns(*table);
  if (!part.machines.columns.empty()) renumber_machines(part.cases, add_machines(part.machines));
  if (part.cases.columns.empty()) return;
  std::size_t row = cases_.rows();
  for (const std::int64_t number : part.cases.get<Integers>("case")) row_of_[number] = row++;
  add_details(samples_, std::move(part.samples), "samples");
  if (!part.kernels.columns.empty()) add_details(kernels_, std::move(part.kernels), "kernels");
  append_rows(cases_, std::move(part.cases));
}

void ResultBuilder::add_details(Details& details, Table more, const char* name) {
  for (const std::int64_t number : more.get<Integers>("case")) {
    if (!has(number)) fail("there are {} of case {}, which has no row", name, number);
    details.owners.push_back(row_of_[number]);
  }
  append_rows(details.table, std::move(more));
}

Table ResultBuilder::details_of(const Details& details, const Rows& cases) const {
  std::vector<Rows> rows_of(cases_.rows());
  for (std::size_t row = 0; row < details.owners.size(); ++row)
    rows_of[details.owners[row]].push_back(row);
  Rows rows;
  for (const std::size_t owner : cases) append(rows, rows_of[owner]);
  return pick_rows(details.table, rows);
}

Integers ResultBuilder::numbers() const {
  Integers numbers;
  for (const auto& entry : row_of_) numbers.push_back(entry.first);
  return numbers;
}

Results ResultBuilder::results() const {
  Rows cases;
  for (const auto& [number, row] : row_of_) cases.push_back(row);
  const auto planned = attributes.number("planned_cases");
  Results results{attributes, pick_rows(cases_, cases), details_of(samples_, cases), machines_,
                  details_of(kernels_, cases)};
  results.attributes["complete"] = std::int64_t{std::ssize(cases) >= planned ? 1 : 0};
  number_rows(results.samples, "sample");
  number_rows(results.kernels, "kernel");
  number_rows(results.machines, "machine");
  fill_relative_columns(results);
  return results;
}

ResultBuilder ResultBuilder::open(const fs::path& path) {
  return as_usage_error([&] {
    // The journal first: a runner empties it only after it has replaced the file.
    std::vector<JournalEntry> entries = read_journal(journal_of(path));
    Results results = read_results(path);
    ResultBuilder builder;
    builder.attributes = results.attributes;
    try {
      builder.add_tables(std::move(results));
      builder.outputs_.add_stored(path, [&](auto number) { return builder.has(number); });
      for (JournalEntry& entry : entries) {
        const bool is_ours = entry.sweep_id == builder.attributes.number("sweep_id");
        if (is_ours) builder.add(std::move(entry));
      }
    } catch (const std::runtime_error& error) {
      fail("cannot read {}: {}", path.string(), error.what());
    }
    return builder;
  });
}

void ResultBuilder::add(JournalEntry entry) {
  if (!entry.inputs.empty()) attributes["inputs"] = attributes.text("inputs") + entry.inputs;
  const Integers numbers = entry.cases.rows() > 0 ? entry.cases.get<Integers>("case") : Integers{};
  add_tables({{},
              std::move(entry.cases),
              std::move(entry.samples),
              std::move(entry.machines),
              std::move(entry.kernels)});
  if (!numbers.empty()) outputs_.add(numbers[0], std::move(entry.saved));
}

void ResultBuilder::add(ResultBuilder other) {
  add_tables(other.results());
  outputs_.add(std::move(other.outputs_));
}

void ResultBuilder::remove(std::int64_t number) {
  row_of_.erase(number);
  outputs_.remove(number);
}

bool ResultBuilder::write(const fs::path& path, const Journal* journal, fs::perms closed) {
  attributes["updated"] = utc_now();
  StagedFile staged(path, StagedFile::Copy::named, closed);
  try {
    write_results(staged.path(), results(), outputs_);
  } catch (const std::runtime_error& error) {
    // HDF5 cannot close a file that it cannot write, which would keep the disk full.
    std::error_code ignored;
    fs::resize_file(staged.path(), 0, ignored);
    fail("cannot write {}: {}", path.string(), error.what());
  }
  if (journal != nullptr && !journal->is_ours()) return false;
  staged.commit();
  sync_folder(path);
  if (!outputs_.empty()) outputs_.add_stored(path, [](std::int64_t) { return true; });
  return true;
}

Results read_latest(const fs::path& path, const ColumnFilter& is_wanted) {
  return as_usage_error([&] {
    std::error_code absent;
    const bool has_entries = fs::file_size(journal_of(path), absent) > 0 && !absent;
    return has_entries ? ResultBuilder::open(path).results() : read_results(path, is_wanted);
  });
}

std::string utc_now() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

}  // namespace assay::host
