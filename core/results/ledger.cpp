#include "results/ledger.hpp"

#include "results/relative_columns.hpp"

#include <numeric>

namespace assay::host {
namespace {

using Rows = std::vector<std::size_t>;

void require_even_columns(const Table& table) {
  for (const Column& column : table.columns) {
    if (column.size() != table.rows())
      fail("column '{}' does not have one value for each row", column.name);
  }
}

void pad(Column& column, std::size_t rows) {
  if (auto* reals = std::get_if<Reals>(&column.values)) reals->resize(rows, not_a_number);
  std::visit([&](auto& values) { values.resize(rows); }, column.values);
}

Column pick(const Column& column, const Rows& rows) {
  Column picked{column.name, column.role, column.units, {}};
  std::visit(
      [&]<class Values>(const Values& values) {
        Values& kept = picked.values.emplace<Values>();
        kept.reserve(rows.size());
        for (const std::size_t row : rows) kept.push_back(values[row]);
      },
      column.values);
  return picked;
}

Table pick(const Table& table, const Rows& rows) {
  Table picked;
  for (const Column& column : table.columns) picked.columns.push_back(pick(column, rows));
  return picked;
}

// A column that only one of them has is empty in the other's rows.
void append_rows(Table& table, Table more) {
  const std::size_t before = table.rows();
  const std::size_t added = more.rows();
  std::vector<Column>& columns = table.columns;
  auto place = columns.begin();
  for (Column& column : more.columns) {
    if (place == columns.end() || place->name != column.name) {
      const auto found = std::ranges::find(columns, column.name, &Column::name);
      place = found != columns.end() ? found : columns.insert(place, pick(column, {}));
    }
    if (place->values.index() != column.values.index())
      fail("column '{}' has two types", column.name);
    pad(*place, before);
    std::visit(
        [&]<class Values>(Values& values) {
          auto& held = std::get<Values>(place->values);
          held.insert(held.end(), std::make_move_iterator(values.begin()),
                      std::make_move_iterator(values.end()));
        },
        column.values);
    ++place;
  }
  for (Column& column : columns) pad(column, before + added);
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

}  // namespace

void renumber_machines(Table& cases, const Integers& numbers) {
  for (const char* name : {"machine", "run_against_machine"}) {
    if (!cases.has(name)) continue;
    for (std::int64_t& number : cases.get<Integers>(name)) {
      if (number >= std::ssize(numbers)) fail("there is no machine {}", number);
      if (number >= 0) number = numbers[number];
    }
  }
}

Integers Ledger::add_machines(const Table& machines) {
  append_rows(machines_, pick(machines, {}));
  Integers numbers;
  for (std::size_t index = 0; index < machines.rows(); ++index) {
    Table machine = pick(machines, {index});
    std::size_t row = 0;
    while (row < machines_.rows() && !is_same_machine(machines_, row, machine)) ++row;
    if (row < machines_.rows()) {
      keep_larger_measurements(machines_, row, machine);
    } else {
      append_rows(machines_, std::move(machine));
    }
    numbers.push_back(static_cast<std::int64_t>(row));
  }
  return numbers;
}

void Ledger::add(Results part) {
  for (const Table* table : {&part.cases, &part.samples, &part.machines})
    require_even_columns(*table);
  if (!part.machines.columns.empty()) renumber_machines(part.cases, add_machines(part.machines));
  if (part.cases.columns.empty()) return;
  std::size_t row = cases_.rows();
  for (const std::int64_t number : part.cases.get<Integers>("case")) row_of_[number] = row++;
  for (const std::int64_t number : part.samples.get<Integers>("case")) {
    if (!has(number)) fail("there are samples of case {}, which has no row", number);
    owners_.push_back(row_of_[number]);
  }
  append_rows(cases_, std::move(part.cases));
  append_rows(samples_, std::move(part.samples));
}

Integers Ledger::numbers() const {
  Integers numbers;
  for (const auto& entry : row_of_) numbers.push_back(entry.first);
  return numbers;
}

const std::string& Ledger::status(std::int64_t number) const {
  return cases_.get<Texts>("status")[row_of_.at(number)];
}

double Ledger::median_s(std::int64_t number) const {
  return cases_.get<Reals>("median_s")[row_of_.at(number)];
}

Results Ledger::settle(Attributes attributes) const {
  std::vector<Rows> samples_of(cases_.rows());
  for (std::size_t sample = 0; sample < owners_.size(); ++sample) {
    samples_of[owners_[sample]].push_back(sample);
  }
  Rows cases;
  Rows samples;
  for (const auto& [number, row] : row_of_) {
    cases.push_back(row);
    samples.insert(samples.end(), samples_of[row].begin(), samples_of[row].end());
  }
  const auto planned = attribute<std::int64_t>(attributes, "planned_cases");
  attributes["complete"] = std::int64_t{std::ssize(cases) >= planned ? 1 : 0};
  Results results{std::move(attributes), pick(cases_, cases), pick(samples_, samples), machines_};
  number_rows(results.samples, "sample");
  number_rows(results.machines, "machine");
  fill_relative_columns(results);
  return results;
}

}  // namespace assay::host
