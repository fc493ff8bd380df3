#include "protocol/named_values.hpp"

#include <cmath>

namespace assay::host {
namespace {

Value joined(NamedValue::Join how, const Value& earlier, const Value& later) {
  const auto is_nan = [](const Value& value) {
    return std::holds_alternative<double>(value) && std::isnan(std::get<double>(value));
  };
  if (is_nan(earlier) || is_nan(later)) return is_nan(later) ? earlier : later;
  switch (how) {
    case NamedValue::Join::first: return earlier;
    case NamedValue::Join::least: return std::min(earlier, later);
    case NamedValue::Join::most: return std::max(earlier, later);
    case NamedValue::Join::sum:
      if (const auto* real = std::get_if<double>(&earlier)) return *real + std::get<double>(later);
      return std::get<std::int64_t>(earlier) + std::get<std::int64_t>(later);
    case NamedValue::Join::list: break;
  }
  Names items = split(to_text(earlier), ',');
  append_new(items, split(to_text(later), ','));
  std::erase(items, "");
  return join(items, ",");
}

}  // namespace

double NamedValues::real(std::string_view name) const {
  const NamedValue* found = find_named(all, name);
  return found != nullptr ? std::get<double>(found->value) : not_a_number;
}

std::string NamedValues::text(std::string_view name) const {
  const NamedValue* found = find_named(all, name);
  return found != nullptr ? to_text(found->value) : "";
}

void NamedValues::join(const NamedValues& later) {
  for (const NamedValue& more : later.all) {
    if (NamedValue* held = find_named(all, more.name))
      held->value = joined(held->join, held->value, more.value);
    else
      all.push_back(more);
  }
}

}  // namespace assay::host
