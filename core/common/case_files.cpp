#include "common/case_files.hpp"

#include "common/errors.hpp"

namespace assay::host {
namespace {

std::vector<NamedFile> files_flagged(bool ParameterInfo::*flag, const PluginInfo& plugin,
                                     const std::vector<Value>& values) {
  std::vector<NamedFile> files;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const ParameterInfo& parameter = plugin.parameters[index];
    const auto* path = std::get_if<std::string>(&values[index]);
    if (parameter.*flag && !parameter.folder && path != nullptr && !path->empty())
      files.push_back({&parameter, *path});
  }
  return files;
}

}  // namespace

std::vector<NamedFile> named_inputs(const PluginInfo& plugin, const std::vector<Value>& values) {
  return files_flagged(&ParameterInfo::input_path, plugin, values);
}

std::vector<NamedFile> named_outputs(const PluginInfo& plugin, const std::vector<Value>& values) {
  std::vector<NamedFile> files = files_flagged(&ParameterInfo::output_path, plugin, values);
  const auto folder = std::ranges::find_if(plugin.parameters, [](const ParameterInfo& parameter) {
    return parameter.folder && !parameter.input_path;
  });
  if (folder == plugin.parameters.end()) return files;
  for (const NamedFile& name : files_flagged(&ParameterInfo::output_name, plugin, values))
    files.push_back(
        {name.parameter, to_text(values[folder - plugin.parameters.begin()]) / name.path});
  return files;
}

void make_folder_for(const std::filesystem::path& path) {
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) fail("cannot make the folder for {}: {}", path.string(), error.message());
}

}  // namespace assay::host
