// What a case's operations are counted in, and the columns of /machines that hold their peaks.
#pragma once

#include "common/text.hpp"

#include <array>

namespace assay::host {

inline constexpr auto precision_names = std::to_array<std::string_view>(
    {"float64", "float32", "tf32", "float16", "bfloat16", "float8", "int8", "integer"});

// The arithmetic units of a machine.
enum class Cores : std::uint8_t { cpu, gpu, tensor };

inline std::string peak_column(Cores cores, std::string_view precision) {
  constexpr std::array prefixes{"cpu_", "gpu_", "gpu_tensor_"};
  return prefixes.at(static_cast<std::size_t>(cores)) + std::string(precision) +
         "_operations_per_s";
}

inline Names peak_columns() {
  Names columns;
  const auto add = [&](Cores cores, std::initializer_list<const char*> precisions) {
    for (const char* precision : precisions) columns.push_back(peak_column(cores, precision));
  };
  add(Cores::cpu, {"float64", "float32"});
  add(Cores::gpu, {"float64", "float32", "float16"});
  add(Cores::tensor, {"float64", "tf32", "float16", "bfloat16", "float8", "int8"});
  return columns;
}

inline bool has_peak(std::string_view precision) {
  return !precision.empty() && precision != "integer";
}

inline const char* operation_unit(std::string_view precision) {
  return precision.starts_with("int") ? "OP" : "FLOP";
}

}  // namespace assay::host
