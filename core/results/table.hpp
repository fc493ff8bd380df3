// The contents of a result file, as docs/results.md describes them.
#pragma once

#include "common/case.hpp"
#include "common/errors.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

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
  auto fields() { return std::tie(name, role, units, values); }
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

  auto fields() { return std::tie(columns); }
};

using Attributes = std::map<std::string, std::variant<std::int64_t, std::string>, std::less<>>;

// The attribute, or an empty value if it is missing.
template <class T>
T attribute(const Attributes& attributes, std::string_view name) {
  const auto found = attributes.find(name);
  const T* value = found == attributes.end() ? nullptr : std::get_if<T>(&found->second);
  return value != nullptr ? *value : T{};
}

struct Results {
  Attributes attributes;
  Table cases;
  Table samples;
  Table machines;
};

}  // namespace assay::host
