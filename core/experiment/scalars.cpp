#include "experiment/scalars.hpp"

#include <array>
#include <cmath>
#include <cstdlib>

namespace assay::host {
namespace {

// Holds every 64-bit integer exactly, so that one parser serves integers and reals.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

std::optional<Number> parse_literal(const std::string& text) {
  if (text.empty() || text.find_first_not_of("0123456789+-.abcdefxABCDEFX") != std::string::npos)
    return {};
  char* end = nullptr;
  const Number number = std::strtold(text.c_str(), &end);
  return *end == '\0' ? std::optional(number) : std::nullopt;
}

std::string without_separators(std::string_view text) {
  std::string digits = trim(text);
  std::erase(digits, '_');
  return digits;
}

std::optional<Number> parse_number(std::string_view text) {
  const Names parts = split(text, '^');
  const auto base = parse_literal(without_separators(parts[0]));
  if (parts.size() == 1 || !base) return base;
  const auto exponent = parse_literal(without_separators(parts[1]));
  if (parts.size() > 2 || !exponent) return {};
  return std::copysign(std::pow(std::abs(*base), *exponent), *base);  // -2^4 is -16.
}

double to_real(const Node& node, std::string_view text, std::string_view expected) {
  const auto number = parse_number(text);
  if (!number) node.at.reject("'{}' is not {}", node.text, expected);
  // Rounding a decimal twice, by way of long double, could miss the nearest double.
  const double real = contains(text, '^') ? static_cast<double>(*number)
                                          : std::strtod(without_separators(text).c_str(), nullptr);
  if (!std::isfinite(real)) node.at.reject("'{}' is too large", node.text);
  return real;
}

std::string read_list(const Node& node) {
  Names items;
  for (const Node& item : node.items())
    for (const std::string& part : split(item.scalar(), ',')) items.push_back(trim(part));
  std::erase(items, "");
  return join(items, ",");
}

std::string read_path(const ParameterInfo& parameter, const Node& node) {
  if (node.scalar().empty()) return {};
  const fs::path path = node.at.path(node.text);
  std::error_code ignored;
  if (parameter.is(ASSAY_INPUT_PATH) && !parameter.is(ASSAY_STEM) && node.at.source->is_file &&
      !fs::exists(path, ignored)) {
    node.at.reject("there is no file {} (paths are relative to the experiment file)",
                   path.string());
  }
  return path.string();
}

Value read_typed(const ParameterInfo& parameter, const Node& node) {
  if (parameter.type == Type::list) return read_list(node);
  if (node.kind == Node::Kind::sequence && node.children.size() == 1)
    return read_typed(parameter, node.children[0]);
  if (node.kind == Node::Kind::sequence || node.kind == Node::Kind::map) {
    node.at.reject("'{}' takes one value here; lists and ranges belong under 'sweep'",
                   parameter.name);
  }
  switch (parameter.type) {
    case Type::integer: return read_integer(node);
    case Type::real: return read_real(node);
    case Type::boolean: return read_boolean(node);
    default: break;
  }
  return parameter.is(ASSAY_INPUT_PATH | ASSAY_OUTPUT_PATH) ? read_path(parameter, node)
                                                            : node.scalar();
}

}  // namespace

std::int64_t read_integer(const Node& node) {
  const auto number = parse_number(node.scalar());
  if (!number) node.at.reject("'{}' is not an integer (such as 1024, 2^10 or 1e6)", node.text);
  if (!(*number >= -0x1p63L && *number < 0x1p63L))
    node.at.reject("'{}' does not fit in a 64-bit integer", node.text);
  if (*number != std::floor(*number)) node.at.reject("'{}' is not a whole number", node.text);
  return static_cast<std::int64_t>(*number);
}

double read_real(const Node& node) {
  return to_real(node, node.scalar(), "a number (such as 1.5 or 1e-3)");
}

bool read_boolean(const Node& node) {
  const std::string word = lower_case(trim(node.scalar()));
  if (contains(Names{"true", "yes", "on", "1"}, word)) return true;
  if (contains(Names{"false", "no", "off", "0"}, word)) return false;
  node.at.reject("'{}' is neither true nor false", node.text);
}

double read_seconds(const Node& node) {
  static constexpr auto units = std::to_array<std::pair<std::string_view, double>>(
      {{"us", 1e-6}, {"µs", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"h", 3600}, {"", 1}});
  const std::string text = trim(node.scalar());
  const auto [unit, size] = *std::find_if(units.begin(), units.end(),
                                          [&](auto& known) { return text.ends_with(known.first); });
  const double seconds = size * to_real(node, text.substr(0, text.size() - unit.size()),
                                        "a duration (such as 500ms, 2s, 10min or 1h)");
  if (seconds < 0) node.at.reject("a duration cannot be negative");
  return seconds;
}

double read_fraction(const Node& node) {
  std::string text = trim(node.scalar());
  const bool percent = text.ends_with('%');
  if (percent) text.pop_back();
  const double fraction =
      to_real(node, text, "a fraction (such as 1% or 0.01)") / (percent ? 100 : 1);
  if (fraction < 0 || fraction > 1 || (fraction == 1 && !percent)) {
    node.at.reject("'{}' is not a fraction below 1 or a percentage such as 1%, up to 100%",
                   node.text);
  }
  return fraction;
}

void check_allowed(const ParameterInfo& parameter, const Value& value, const Location& at) {
  if (is_allowed(parameter, value)) return;
  if (parameter.type == Type::text)
    at.reject("{}", unknown_name(parameter.name, to_text(value), parameter.choices));
  at.reject("'{}' must be {}, not {}", parameter.name, allowed_values(parameter), to_text(value));
}

Value read_value(const ParameterInfo& parameter, const Node& node) {
  Value value = read_typed(parameter, node);
  check_allowed(parameter, value, node.at);
  return value;
}

const ParameterInfo& seed_parameter() {
  static const ParameterInfo seed = [] {
    ParameterInfo info;
    info.name = "seed";
    info.default_value = std::int64_t{1};
    info.minimum = std::int64_t{0};
    return info;
  }();
  return seed;
}

}  // namespace assay::host
