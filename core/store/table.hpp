// The contents of a result file, as docs/results.md describes them.
#pragma once

#include "common/errors.hpp"
#include "common/value.hpp"

#include <map>

namespace assay::host {

using Integers = std::vector<std::int64_t>;
using Reals = std::vector<double>;
using Texts = std::vector<std::string>;

struct Column {
  std::string name;
  std::string role;  // host, parameter, metric or phase
  std::string units;
  std::variant<Integers, Reals, Texts> values;

  std::size_t size() const {
    return std::visit([](const auto& held) { return held.size(); }, values);
  }
  Value at(std::size_t row) const {
    return std::visit([&](const auto& held) -> Value { return held[row]; }, values);
  }
};

// Columns of equal length. The first one numbers the rows, and is the dimension scale.
struct Table {
  std::vector<Column> columns;

  std::size_t rows() const { return columns.empty() ? 0 : columns[0].size(); }
  bool has(std::string_view name) const { return find_named(columns, name) != nullptr; }

  const Column& column(std::string_view name) const {
    const Column* found = find_named(columns, name);
    if (found == nullptr) fail("column '{}' is missing", name);
    return *found;
  }

  template <class Values>
  const Values& get(std::string_view name) const {
    const Values* values = std::get_if<Values>(&column(name).values);
    if (values == nullptr) fail("column '{}' has the wrong type", name);
    return *values;
  }
  template <class Values>
  Values& get(std::string_view name) {
    return const_cast<Values&>(std::as_const(*this).get<Values>(name));
  }

  // For a column that older files lack. Null if it is missing.
  template <class Values>
  const Values* find(std::string_view name) const {
    return has(name) ? &get<Values>(name) : nullptr;
  }
  template <class Values>
  Values get_or(std::string_view name, const typename Values::value_type& absent) const {
    return has(name) ? get<Values>(name) : Values(rows(), absent);
  }
};

Table pick_rows(const Table& table, const std::vector<std::size_t>& rows);
// A column that only one of them has is empty in the other's rows.
void append_rows(Table& table, Table more);

// It refers to its table.
struct Row {
  const Table* table;
  std::size_t index;

  // Unset if there is no such column.
  Value operator[](std::string_view name) const {
    const Column* column = find_named(table->columns, name);
    return column != nullptr ? column->at(index) : Value{};
  }
  // NaN if there is no such column.
  double real(std::string_view name) const {
    const auto* values = table->find<Reals>(name);
    return values != nullptr ? (*values)[index] : not_a_number;
  }
};

// For each row of /cases, 1 if too few of its samples were undisturbed.
inline Integers upper_bounds(const Table& cases) {
  return cases.get_or<Integers>("run_upper_bound", 0);
}

// Of /machines.
inline std::string bandwidth_column(bool on_gpu, bool is_lower_bound = false) {
  return fmt::format("{}{}_bytes_per_s", is_lower_bound ? "least_" : "", on_gpu ? "gpu" : "memory");
}

// The most operations a second that a row of /machines can do, on any of the device's cores. NaN if
// that is not known.
double peak_of(const Row& machine, bool on_gpu, std::string_view precision);

struct Attributes : std::map<std::string, std::variant<std::int64_t, std::string>, std::less<>> {
  using map::map;

  // 0 or empty if it is missing.
  std::int64_t number(std::string_view name) const { return get<std::int64_t>(name); }
  std::string text(std::string_view name) const { return get<std::string>(name); }

 private:
  template <class T>
  T get(std::string_view name) const {
    const auto found = find(name);
    const T* value = found == end() ? nullptr : std::get_if<T>(&found->second);
    return value != nullptr ? *value : T{};
  }
};

// The attribute `planned_cases`, while a source that makes up its cases has not ended.
inline constexpr std::int64_t unknown_count = std::numeric_limits<std::int64_t>::max();

struct Results {
  Attributes attributes;
  Table cases;
  Table samples;
  Table machines;
  Table kernels = {};  // Without columns unless a case has been traced.
};

}  // namespace assay::host
