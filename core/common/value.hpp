// What a parameter, a cell or a saved array holds.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace assay::host {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// monostate is "unset"; a list is its items joined by commas.
using Value = std::variant<std::monostate, std::int64_t, double, bool, std::string>;

inline bool is_set(const Value& value) {
  return value.index() != 0;
}

inline std::string to_text(const Value& value) {
  return std::visit(
      [](const auto& held) -> std::string {
        if constexpr (std::is_same_v<decltype(held), const std::monostate&>)
          return {};
        else
          return fmt::format("{}", held);
      },
      value);
}

struct SavedArray {
  std::string name;
  std::uint32_t element = 0;  // As in the ABI.
  std::vector<std::int64_t> shape;
  std::vector<std::byte> bytes;
};

}  // namespace assay::host
