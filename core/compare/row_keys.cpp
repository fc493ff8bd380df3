#include "compare/row_keys.hpp"

#include <cmath>

namespace assay::host {
namespace {

template <class Number>
void append_bytes(std::string& key, char tag, Number number) {
  key += tag;
  key.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void append_cell(std::string& key, std::int64_t value) {
  append_bytes(key, 'i', value);
}

void append_cell(std::string& key, double value) {
  if (std::isnan(value))
    key += 'n';
  else if (std::abs(value) < 0x1p63 && value == std::trunc(value))
    append_cell(key, static_cast<std::int64_t>(value));
  else
    append_bytes(key, 'r', value);
}

void append_cell(std::string& key, const std::string& value) {
  key += 't';
  key.append(value.c_str(), value.size() + 1);
}

void append_cell(std::string& key, const Column& column, std::size_t row) {
  std::visit([&](const auto& values) { append_cell(key, values[row]); }, column.values);
}

template <class Cell>
bool are_unequal(const Cell& left, const Cell& right) {
  if constexpr (std::is_floating_point_v<Cell>) {
    if (std::isnan(left) && std::isnan(right)) return false;
  }
  return left != right;
}

}  // namespace

bool is_setting(const Column& column) {
  return column.role == "parameter" || column.name == "seed";
}

bool varies(const Column& column) {
  return std::visit(
      [](const auto& values) {
        return std::ranges::any_of(values,
                                   [&](auto& cell) { return are_unequal(cell, values[0]); });
      },
      column.values);
}

bool looks_unset(const Column& column, std::size_t row) {
  if (const auto* integers = std::get_if<Integers>(&column.values)) return (*integers)[row] == 0;
  if (const auto* reals = std::get_if<Reals>(&column.values)) return std::isnan((*reals)[row]);
  return std::get<Texts>(column.values)[row].empty();
}

bool is_unset_integer(const Table& cases, const Column& column, std::size_t row) {
  const Texts* unset = looks_unset(column, row) ? cases.find<Texts>("run_unset") : nullptr;
  return unset != nullptr && is_listed(column.name, (*unset)[row]);
}

std::string cell_key(const Column& column, std::size_t row) {
  std::string key;
  append_cell(key, column, row);
  return key;
}

bool is_same_setting(const Table& left, std::size_t left_row, const Table& right,
                     std::size_t right_row, const std::string& name) {
  const Column& ours = left.column(name);
  const Column& theirs = right.column(name);
  if (cell_key(ours, left_row) != cell_key(theirs, right_row)) return false;
  return is_unset_integer(left, ours, left_row) == is_unset_integer(right, theirs, right_row) ||
         !left.has("run_unset") || !right.has("run_unset");
}

bool is_listed(std::string_view name, std::string_view list) {
  for (std::size_t start = 0; start < list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    if (list.substr(start, end - start) == name) return true;
    start = end + 1;
  }
  return false;
}

bool is_never_chosen(const Table& cases, const Column& column) {
  return column.role == "parameter" &&
         std::ranges::none_of(cases.get<Texts>("run_chosen"),
                              [&](auto& chosen) { return is_listed(column.name, chosen); });
}

RowKeys::RowKeys(const Table& cases, const Names& columns)
    : chosen_(&cases.get<Texts>("run_chosen")) {
  for (const std::string& name : columns) columns_.push_back(&cases.column(name));
}

std::string RowKeys::key(std::size_t row, const std::string* chosen) const {
  std::string key;
  for (const Column* column : columns_)
    if (chosen != nullptr && column->role == "parameter" && !is_listed(column->name, *chosen))
      key += '-';
    else
      append_cell(key, *column, row);
  return key;
}

}  // namespace assay::host
