#include "schedule/catalog.hpp"

#include "common/errors.hpp"
#include "schedule/worker_client.hpp"

#include <cstdlib>
#include <filesystem>

namespace assay::host {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> search_path(const Names& given) {
  std::vector<fs::path> folders;
  const auto add = [&](const fs::path& folder) {
    std::error_code error;
    if (!fs::is_directory(folder, error)) return false;
    const auto same = [&](const fs::path& other) { return fs::equivalent(folder, other, error); };
    if (std::none_of(folders.begin(), folders.end(), same)) folders.push_back(folder);
    return true;
  };
  for (const std::string& folder : given) {
    if (!add(folder)) fail<UsageError>("--plugin-dir: there is no folder {}", folder);
  }
  const char* variable = std::getenv("ASSAY_PLUGIN_PATH");
  for (const std::string& folder : split(variable != nullptr ? variable : "", ':')) {
    // In PATH an empty entry means the current folder; here that has to be asked for.
    if (!folder.empty() && !add(folder)) notice("ASSAY_PLUGIN_PATH: there is no folder " + folder);
  }
  add(fs::read_symlink("/proc/self/exe").parent_path() / "plugins");
  return folders;
}

std::vector<fs::path> libraries_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::path& file : fs::directory_iterator(folder, error)) {
    if (file.extension() == ".so") files.push_back(file);
  }
  if (error) notice(fmt::format("cannot look in {}: {}", folder.string(), error.message()));
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace

std::vector<PluginInfo> find_plugins(const Names& folders) {
  std::vector<PluginInfo> plugins;
  WorkerClient worker;
  for (const fs::path& folder : search_path(folders)) {
    for (const fs::path& file : libraries_in(folder)) {
      try {
        PluginInfo plugin = worker.describe_plugin(file);
        if (const PluginInfo* first = find_named(plugins, plugin.name)) {
          fail("the name '{}' is already taken by {}", plugin.name, first->path);
        }
        plugins.push_back(std::move(plugin));
      } catch (const std::runtime_error& error) {
        notice(fmt::format("ignoring {}: {}", file.string(), printable(error.what())));
      }
    }
  }
  return plugins;
}

}  // namespace assay::host
