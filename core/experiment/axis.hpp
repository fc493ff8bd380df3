#pragma once

#include "experiment/node.hpp"
#include "protocol/plugin_info.hpp"

#include <vector>

namespace assay::host {

inline constexpr std::size_t max_cases = 1'000'000;

// The values of one swept parameter: a value, a range, or a list of values and ranges.
// A range is {from, to, step} or {from, to, times}, and includes `to` if it lands there.
std::vector<Value> read_axis(const ParameterInfo& parameter, const Node& node);

}  // namespace assay::host
