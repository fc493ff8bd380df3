#include "protocol/plugin_info.hpp"

#include <array>

namespace assay::host {

std::string_view type_name(Type type) {
  constexpr std::array names{"integer", "real", "boolean", "text", "list"};
  return names.at(static_cast<std::size_t>(type));
}

Names PluginInfo::paths() const {
  Names paths;
  for (const LibraryInfo& library : libraries) paths.push_back(library.path);
  return paths;
}

const VariantInfo* PluginInfo::preferred(std::string_view device) const {
  const VariantInfo* found = nullptr;
  for (const VariantInfo& variant : variants) {
    if (variant.library != 0 || variant.device() != device) continue;
    if (found == nullptr || variant.preferred) found = &variant;
  }
  return found;
}

std::string allowed_values(const ParameterInfo& parameter) {
  const std::string low = to_text(parameter.minimum);
  const std::string high = to_text(parameter.maximum);
  if (!parameter.choices.empty()) return "one of " + join(parameter.choices);
  if (low.empty()) return high.empty() ? "" : "at most " + high;
  return high.empty() ? "at least " + low : low + " to " + high;
}

bool has_type(const Value& value, Type type) {
  switch (type) {
    case Type::integer: return std::holds_alternative<std::int64_t>(value);
    case Type::real: return std::holds_alternative<double>(value);
    case Type::boolean: return std::holds_alternative<bool>(value);
    default: return std::holds_alternative<std::string>(value);
  }
}

bool is_allowed(const ParameterInfo& parameter, const Value& value) {
  if (!parameter.choices.empty()) {
    const std::string text = to_text(value);
    const Names items = parameter.type == Type::list ? split(text, ',') : Names{text};
    return std::all_of(items.begin(), items.end(),
                       [&](const std::string& item) { return contains(parameter.choices, item); });
  }
  return (!is_set(parameter.minimum) || value >= parameter.minimum) &&
         (!is_set(parameter.maximum) || value <= parameter.maximum);
}

}  // namespace assay::host
