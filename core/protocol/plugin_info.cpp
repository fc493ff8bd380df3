#include "protocol/plugin_info.hpp"

#include <array>

namespace assay::host {
namespace {

std::vector<NamedFile> named_files(const PluginInfo& plugin, const std::vector<Value>& values,
                                   bool of_inputs) {
  const auto folder = std::ranges::find_if(plugin.parameters, [&](const ParameterInfo& parameter) {
    return parameter.is(ASSAY_FOLDER) && parameter.is(ASSAY_INPUT_PATH) == of_inputs;
  });
  std::vector<NamedFile> files;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const ParameterInfo& parameter = plugin.parameters[index];
    const auto* given = std::get_if<std::string>(&values[index]);
    if (parameter.is(ASSAY_FOLDER) || given == nullptr || given->empty()) continue;
    if (of_inputs ? parameter.is(ASSAY_INPUT_PATH) : parameter.is(ASSAY_OUTPUT_PATH)) {
      files.push_back({&parameter, *given});
    } else if ((of_inputs ? parameter.is(ASSAY_INPUT_NAME) : parameter.is(ASSAY_OUTPUT_NAME)) &&
               folder != plugin.parameters.end()) {
      const fs::path start = to_text(values[folder - plugin.parameters.begin()]);
      files.push_back({&parameter, (start == "." ? "" : start) / *given});
    }
  }
  return files;
}

}  // namespace

std::string_view type_name(Type type) {
  constexpr std::array names{"integer", "real", "boolean", "text", "list"};
  return names.at(static_cast<std::size_t>(type));
}

Names PluginInfo::kernel_files() const {
  Names files;
  for (const VariantInfo& variant : variants) append_new(files, variant.kernel.files);
  return files;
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

std::vector<NamedFile> named_inputs(const PluginInfo& plugin, const std::vector<Value>& values) {
  return named_files(plugin, values, true);
}

std::vector<NamedFile> named_outputs(const PluginInfo& plugin, const std::vector<Value>& values) {
  return named_files(plugin, values, false);
}

}  // namespace assay::host
