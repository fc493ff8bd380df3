#include "engine/plugins/linked.hpp"

#include "engine/workers/client.hpp"

namespace assay::host {

bool is_within(const fs::path& file, const fs::path& folder) {
  const fs::path relative = fs::canonical(file).lexically_relative(fs::weakly_canonical(folder));
  return !relative.empty() && *relative.begin() != "..";
}

fs::path folder_of(const fs::path& file) {
  return fs::absolute(file).parent_path();
}

Names runners_libraries(const Context& context) {
  if (context.runner.empty()) return loaded_libraries();
  return WorkerClient(context).ask<PluginInfo>(DescribePlugin{}).loaded;
}

Paths linked_libraries(const Context& context, Names plugin, const Environment& environment) {
  std::erase_if(plugin, is_script);  // Those list their own.
  if (plugin.empty()) return {};
  const Names runners = runners_libraries(context);
  const auto is_the_systems = [&](const fs::path& library) {
    const auto holds = [&](const fs::path& folder) { return is_within(library, folder); };
    const auto is_beside = [&](const std::string& own) { return holds(folder_of(own)); };
    return std::ranges::any_of(Paths{"/lib", "/lib64", "/usr/lib", "/usr/lib64"}, holds) &&
           std::ranges::none_of(plugin, is_beside);
  };
  Paths linked;
  // In a new worker, which has loaded no other plugin.
  const auto described =
      WorkerClient(context, {.environment = environment}).ask<PluginInfo>(DescribePlugin{plugin});
  for (const fs::path library : described.loaded) {
    if (is_among(library, plugin) || is_among(library, runners) || is_the_systems(library))
      continue;
    linked.push_back(library);
  }
  return linked;
}

}  // namespace assay::host
