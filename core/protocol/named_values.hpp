#pragma once

#include "common/errors.hpp"
#include "common/value.hpp"

namespace assay::host {

// One figure about a case, which becomes a column of /cases.
struct NamedValue {
  // How the values of several rounds of one case become one. `list` joins lists with commas.
  enum class Join : std::uint8_t { first, least, most, sum, list };

  std::string name;
  std::string units;
  Join join = Join::first;
  Value value = not_a_number;  // An integer, a real or a text. At first, what stands for none.
  bool is_rate = false;        // The value is one run's amount, and is stored over the median time.
  std::string probe = {};      // That has to be asked for, if any.
};

inline NamedValue text_value(std::string name) {
  return {std::move(name), "", NamedValue::Join::first, std::string()};
}

struct NamedValues {
  std::vector<NamedValue> all;

  // Throws unless a value of this name and type has been declared.
  template <class T>
  void set(std::string_view name, T value) {
    NamedValue* declared = find_named(all, name);
    if (declared == nullptr || !std::holds_alternative<T>(declared->value))
      fail("'{}' is not declared with this type", name);
    declared->value = std::move(value);
  }

  // NaN or empty if there is none.
  double real(std::string_view name) const;
  std::string text(std::string_view name) const;

  void join(const NamedValues& later);
};

}  // namespace assay::host
