#include "protocol/kernel_job.hpp"

#include <cctype>

namespace assay::host {

KernelJob kernel_job(const PluginInfo& plugin, const VariantInfo& variant,
                     const std::vector<Value>& values, const std::string& capability) {
  KernelJob job{variant.kernel.files.at(0), "", variant.on_gpu() ? capability : ""};
  for (std::size_t index = 0; index < plugin.parameters.size(); ++index)
    if (contains(variant.kernel.constants, plugin.parameters[index].name))
      job.macros += macro_for(plugin.parameters[index], values[index]);
  return job;
}

std::string macro_for(const ParameterInfo& parameter, const Value& value) {
  if (!is_set(value)) return {};
  std::string name = parameter.name;
  for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  const std::string text = to_text(value);
  const auto is_of_name = [](unsigned char letter) {
    return std::isalnum(letter) || letter == '_';
  };
  const bool is_bare =
      contains(parameter.choices, text) && !text.empty() && std::ranges::all_of(text, is_of_name);
  return fmt::format("#define {} {}\n", name, is_bare ? text : cpp_literal(value));
}

std::string cpp_literal(const Value& value) {
  std::string text = to_text(value);
  if (std::holds_alternative<double>(value) && text.find_first_of(".en") == std::string::npos)
    return text + ".0";
  if (!std::holds_alternative<std::string>(value)) return text;
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    const bool is_plain =
        letter >= ' ' && letter < 0x7F && !contains(std::string_view("\"\\?"), letter);
    quoted +=
        is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\{:03o}", letter);
  }
  return quoted + '"';
}

}  // namespace assay::host
