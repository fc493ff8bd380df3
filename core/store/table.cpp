#include "store/table.hpp"

#include "common/precisions.hpp"

#include <cmath>

namespace assay::host {
namespace {

void pad(Column& column, std::size_t rows) {
  if (auto* reals = std::get_if<Reals>(&column.values)) reals->resize(rows, not_a_number);
  std::visit([&](auto& values) { values.resize(rows); }, column.values);
}

Column pick(const Column& column, const std::vector<std::size_t>& rows) {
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

}  // namespace

Table pick_rows(const Table& table, const std::vector<std::size_t>& rows) {
  Table picked;
  for (const Column& column : table.columns) picked.columns.push_back(pick(column, rows));
  return picked;
}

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

double peak_of(const Row& machine, bool on_gpu, std::string_view precision) {
  const auto peak = [&](Cores cores) { return machine.real(peak_column(cores, precision)); };
  return on_gpu ? std::fmax(peak(Cores::gpu), peak(Cores::tensor)) : peak(Cores::cpu);
}

}  // namespace assay::host
