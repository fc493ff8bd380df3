#include "protocol/case_files.hpp"

namespace assay::host {
namespace {

std::vector<NamedFile> named_files(const PluginInfo& plugin, const std::vector<Value>& values,
                                   bool of_inputs) {
  const auto folder = std::ranges::find_if(plugin.parameters, [&](const ParameterInfo& parameter) {
    return parameter.folder && parameter.input_path == of_inputs;
  });
  std::vector<NamedFile> files;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const ParameterInfo& parameter = plugin.parameters[index];
    const auto* given = std::get_if<std::string>(&values[index]);
    if (parameter.folder || given == nullptr || given->empty()) continue;
    if (of_inputs ? parameter.input_path : parameter.output_path) {
      files.push_back({&parameter, *given});
    } else if ((of_inputs ? parameter.input_name : parameter.output_name) &&
               folder != plugin.parameters.end()) {
      const std::filesystem::path start = to_text(values[folder - plugin.parameters.begin()]);
      files.push_back({&parameter, (start == "." ? "" : start) / *given});
    }
  }
  return files;
}

}  // namespace

std::vector<NamedFile> named_inputs(const PluginInfo& plugin, const std::vector<Value>& values) {
  return named_files(plugin, values, true);
}

std::vector<NamedFile> named_outputs(const PluginInfo& plugin, const std::vector<Value>& values) {
  return named_files(plugin, values, false);
}

}  // namespace assay::host
