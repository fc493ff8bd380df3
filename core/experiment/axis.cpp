#include "experiment/scalars.hpp"

#include <cmath>

namespace assay::host {
namespace {

using Number = long double;  // Exact for 64-bit integers.

// Removes the error of binary arithmetic, so that 1.1 + 2 * 0.1 is the double that "1.3" reads as.
double nearest_decimal(Number value, Number magnitude) {
  if (magnitude == 0) return 0;
  const int places = std::max(0, 13 - static_cast<int>(std::floor(std::log10(magnitude))));
  // Up to here a power of ten is exact, and so the quotient is the decimal's nearest double.
  constexpr int most_exact_places = 22;
  if (places <= most_exact_places) {
    double scale = 1;
    for (int place = 0; place < places; ++place) scale *= 10;
    return static_cast<double>(std::rint(value * scale)) / scale + 0.0;
  }
  const std::string decimal = fmt::format("{:.{}f}", static_cast<double>(value), places);
  return std::strtod(decimal.c_str(), nullptr) + 0.0;  // Adding zero turns -0 into 0.
}

struct Range {
  Number from;
  Number to;
  Number stride;
  bool geometric;
  bool integral;

  // How many strides lead from `from` to `to`.
  Number length = geometric ? std::log(to / from) / std::log(stride) : (to - from) / stride;

  Value at(std::size_t index) const {
    const auto strides = static_cast<Number>(index);
    const Number exact = geometric ? from * std::pow(stride, strides) : from + strides * stride;
    if (integral) {
      return static_cast<std::int64_t>(
          std::clamp(std::round(exact), std::min(from, to), std::max(from, to)));
    }
    if (index == 0) return static_cast<double>(from);
    if (std::abs(strides - length) < slack()) return static_cast<double>(to);
    return nearest_decimal(exact,
                           geometric ? std::abs(exact) : std::max(std::abs(from), std::abs(to)));
  }

  // The share of a stride by which rounding may miss the end point.
  Number slack() const {
    if (!integral) return 1e-9L;
    return geometric ? 1e-13L : 0;
  }
};

Range read_range(const ParameterInfo& parameter, const Node& node) {
  if (parameter.type != Type::integer && parameter.type != Type::real)
    node.at.reject("'{}' is not a number, so it cannot take a range", parameter.name);
  node.allow_only({"from", "to", "step", "times"});
  const Node* from = node.find("from");
  const Node* to = node.find("to");
  const Node* step = node.find("step");
  const Node* times = node.find("times");
  if (from == nullptr || to == nullptr || (step == nullptr) == (times == nullptr))
    node.at.reject("a range needs 'from', 'to', and either 'step' or 'times'");
  const bool integral = parameter.type == Type::integer;
  const auto number = [&](const Node& given) -> Number {
    return integral ? static_cast<Number>(read_integer(given)) : read_real(given);
  };
  const Range range{number(*from), number(*to), step != nullptr ? number(*step) : read_real(*times),
                    times != nullptr, integral};
  if (step != nullptr && range.stride == 0) step->at.reject("'step' cannot be zero");
  if (times != nullptr && (range.stride <= 0 || range.stride == 1))
    times->at.reject("'times' must be positive and not 1");
  if (range.geometric && range.from * range.to <= 0)
    node.at.reject("with 'times', 'from' and 'to' must have the same sign and not be zero");
  if (range.length < 0) node.at.reject("this range moves away from 'to'");
  return range;
}

void append_range(const ParameterInfo& parameter, const Node& node, std::vector<Value>& values) {
  const Range range = read_range(parameter, node);
  const Number count = std::floor(range.length + range.slack()) + 1;
  if (count + static_cast<Number>(values.size()) > max_cases)
    node.at.reject("this range makes more than {} cases", max_cases);
  constexpr std::size_t max_range_values = max_cases + max_cases / 2;
  node.at.source->range_values += static_cast<std::size_t>(count);
  if (node.at.source->range_values > max_range_values)
    node.at.reject("with this one, the ranges have over {} values in all", max_range_values);
  for (std::size_t index = 0; index < static_cast<std::size_t>(count); ++index) {
    Value value = range.at(index);
    check_allowed(parameter, value, node.at);
    // A small factor can round to the same integer twice.
    if (index == 0 || value != values.back()) values.push_back(std::move(value));
  }
}

}  // namespace

std::vector<Value> read_axis(const ParameterInfo& parameter, const Node& node) {
  std::vector<Value> values;
  for (const Node& item : node.items())
    if (item.kind == Node::Kind::map)
      append_range(parameter, item, values);
    else
      values.push_back(read_value(parameter, item));
  if (values.empty()) node.at.reject("'{}' has no values", parameter.name);
  return values;
}

}  // namespace assay::host
