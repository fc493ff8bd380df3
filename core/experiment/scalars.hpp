// Numbers and other values as people write them. Each function rejects a node that is not one.
#pragma once

#include "experiment/node.hpp"
#include "protocol/plugin_info.hpp"

namespace assay::host {

std::int64_t read_integer(const Node& node);  // 16777216, 16_777_216, 2^24, 1e6, 0x10, 010 (ten)
double read_real(const Node& node);           // 0.5, 1e-3, 2^-3
bool read_boolean(const Node& node);          // true, yes, on, 1 and their opposites
double read_seconds(const Node& node);        // 2s, 500ms, 10min, 1h; a bare number is seconds
double read_fraction(const Node& node);       // 1% or 0.01

// A value of the parameter's type, within its limits. A path is made relative to its source.
Value read_value(const ParameterInfo& parameter, const Node& node);

// Rejects a value outside the parameter's limits or choices.
void check_allowed(const ParameterInfo& parameter, const Value& value, const Location& at);

// The seed is read, swept and excluded like a parameter.
const ParameterInfo& seed_parameter();

inline constexpr std::size_t max_cases = 1'000'000;

// The values of one swept parameter: a value, a range, or a list of values and ranges.
// A range is {from, to, step} or {from, to, times}, and includes `to` if it lands there.
std::vector<Value> read_axis(const ParameterInfo& parameter, const Node& node);

}  // namespace assay::host
