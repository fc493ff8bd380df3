// One unit of work, and how to measure it.
#pragma once

#include "protocol/plugin_info.hpp"

#include <cmath>

namespace assay::host {

struct Case {
  std::int64_t number = 0;
  std::int64_t group = 0;  // Cases of one group differ only in their variant.
  std::string variant;
  std::int64_t seed = 1;
  std::vector<Value> parameters;  // In the plugin's order.
};

// The value of a parameter or of the seed; unset for any other name.
inline Value value_named(const PluginInfo& plugin, const Case& current, std::string_view name) {
  if (name == "seed") return current.seed;
  const ParameterInfo* parameter = find_named(plugin.parameters, name);
  return parameter == nullptr ? Value{} : current.parameters[parameter - plugin.parameters.data()];
}

struct Measure {
  std::int64_t min_samples = 6;
  std::int64_t max_samples = 1000;
  double precision = 0.01;
  double budget_s = 2;
  double timeout_s = 600;
  double compile_timeout_s = 120;
  bool cold_cache = true;
  bool new_inputs = true;  // For each sample, if the workload can draw them.
  bool retakes = true;     // Samples that were disturbed.
  bool once = false;       // As a tool: the one verified run is also the one sample.
  Names probes = {};
  Names counters = {};  // Beyond the usual ones.
};

// How a case is treated that is one of many in a search.
struct Candidate {
  bool shares_draws = false;  // With the worker's cases before and after it.
  double best_s = HUGE_VAL;   // Sampling stops once it is clearly slower than this.
  std::uint64_t series = 0;   // Each has other draws, after draw 0.
};

// An input that comes from a file, and where in that its elements are.
struct FileInput {
  std::string name;
  std::string path;
  std::string tensor;  // Its name in the file, if that has names.
  std::uint64_t offset = 0;
  std::uint32_t element = 0;  // Only the size, if the file does not say what kind it is.
  std::vector<std::int64_t> shape = {};
  bool is_column_major = false;
  bool is_big_endian = false;
  bool may_differ_in_rows = false;  // It then replaces only the rows that both have.
};

// What a rule of `exclude` asks of values that the plugin has yet to work out for a case.
struct OpenRule {
  struct Condition {
    std::string name;
    std::vector<Value> values;  // Sorted.
  };
  std::vector<Condition> conditions;

  bool matches(const PluginInfo& plugin, const std::vector<Value>& values) const {
    return std::ranges::all_of(conditions, [&](const Condition& condition) {
      const ParameterInfo* parameter = find_named(plugin.parameters, condition.name);
      return parameter != nullptr &&
             std::ranges::binary_search(condition.values,
                                        values[parameter - plugin.parameters.data()]);
    });
  }
};

}  // namespace assay::host
