#include "schedule/catalog.hpp"

#include "common/errors.hpp"
#include "common/system.hpp"
#include "schedule/linked.hpp"
#include "schedule/worker_client.hpp"
#include "worker/library.hpp"

#include <filesystem>

namespace assay::host {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> search_path(const Names& given) {
  std::vector<fs::path> folders;
  const auto add = [&](const fs::path& folder) {
    std::error_code error;
    if (!fs::is_directory(folder, error)) return false;
    const auto same = [&](const fs::path& other) { return is_same_file(folder, other); };
    if (std::none_of(folders.begin(), folders.end(), same)) folders.push_back(folder);
    return true;
  };
  for (const std::string& folder : given) {
    if (!add(folder)) fail<UsageError>("--plugin-dir: there is no folder {}", folder);
  }
  for (const std::string& folder : split(environment("ASSAY_PLUGIN_PATH"), ':')) {
    // In PATH an empty entry means the current folder; here that has to be asked for.
    if (!folder.empty() && !add(folder)) notice("ASSAY_PLUGIN_PATH: there is no folder " + folder);
  }
  add(own_executable().parent_path() / "plugins");
  add(own_prefix() / "lib/assay/plugins");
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

// The libraries in some folders, each described alone.
class Libraries {
 public:
  explicit Libraries(const std::vector<fs::path>& folders, const Environment& environment = {})
      : worker({.environment = environment}) {
    for (const fs::path& folder : folders) {
      for (const fs::path& file : libraries_in(folder)) describe(file);
    }
  }

  void extend(PluginInfo& plugin) {
    for (const PluginInfo& extension : extensions) {
      if (extension.name != plugin.name) continue;
      Names paths = plugin.paths();
      paths.push_back(extension.paths()[0]);
      try {
        plugin = worker.describe_plugin(paths);
      } catch (const std::runtime_error& error) {
        ignore(paths.back(), fmt::format("it cannot add to {}: {}", plugin.name, error.what()));
      }
    }
  }

  void ignore(const std::string& path, const std::string& reason) {
    notice(fmt::format("ignoring {}: {}", path, reason));
    ignored.push_back(path);
  }

  WorkerClient worker;
  std::vector<PluginInfo> plugins;
  std::vector<PluginInfo> extensions;
  Names ignored;

 private:
  void describe(const fs::path& file) {
    try {
      PluginInfo library = worker.describe_plugin({file});
      const PluginInfo* first = find_named(plugins, library.name);
      if (first != nullptr && !library.is_extension) {
        fail("the name '{}' is already taken by {}", library.name, first->paths()[0]);
      }
      (library.is_extension ? extensions : plugins).push_back(std::move(library));
    } catch (const std::runtime_error& error) {
      // Beside plugins lie the libraries that they link.
      const bool is_plain_library = file.filename().string().starts_with("lib") &&
                                    std::string_view(error.what()).starts_with(not_a_plugin);
      if (!is_plain_library) ignore(file, error.what());
    }
  }
};

}  // namespace

std::vector<PluginInfo> find_plugins(const Names& folders, Names* ignored) {
  Libraries found(search_path(folders));
  for (PluginInfo& plugin : found.plugins) found.extend(plugin);
  for (const PluginInfo& extension : found.extensions) {
    if (find_named(found.plugins, extension.name) != nullptr) continue;
    found.ignore(extension.paths()[0], "it extends an " + unknown_name("plugin", extension.name,
                                                                       names_of(found.plugins)));
  }
  if (ignored != nullptr) *ignored = found.ignored;
  return std::move(found.plugins);
}

const PluginInfo& plugin_named(const std::vector<PluginInfo>& plugins, const std::string& name) {
  const PluginInfo* plugin = find_named(plugins, name);
  if (plugin != nullptr) return *plugin;
  fail<UsageError>("{} (your own are found through --plugin-dir)",
                   unknown_name("plugin", name, names_of(plugins)));
}

OtherBuild find_other_build(const PluginInfo& ours, const std::string& folder,
                            bool may_share_libraries) {
  std::error_code ignored;
  if (!fs::is_directory(folder, ignored))
    fail<UsageError>("--against: there is no folder {}", folder);
  const Environment environment = searching_first(folder);
  Libraries found({folder}, environment);
  const PluginInfo* own = find_named(found.plugins, ours.name);
  OtherBuild other{own != nullptr ? *own : found.worker.describe_plugin({ours.paths()[0]}),
                   own != nullptr, environment};
  found.extend(other.plugin);
  if (!other.has_own_workload && other.plugin.libraries.size() == 1) {
    fail<UsageError>("--against: {} holds no build of {}; name the folder that its .so file is in",
                     folder, ours.name);
  }
  const std::string theirs = other.plugin.paths().back();
  if (is_same_file(theirs, ours.paths().back())) notice("--against: both builds are " + theirs);
  keep_libraries_apart(ours.paths(), other.plugin.paths(),
                       other.has_own_workload ? Names{} : Names{ours.paths()[0]},
                       may_share_libraries, other.environment);
  return other;
}

}  // namespace assay::host
