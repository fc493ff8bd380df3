#include "cli/commands.hpp"
#include "schedule/catalog.hpp"
#include "views/plugin_help.hpp"
#include "views/view.hpp"

namespace assay::host {

int list_command(const std::string& name, const std::vector<PluginInfo>& plugins) {
  if (!name.empty()) {
    print(format_plugin_help(plugin_named(plugins, name)));
    return 0;
  }
  if (plugins.empty()) notice("no plugins were found; name their folder with --plugin-dir");
  std::vector<Names> rows;
  for (const PluginInfo& plugin : plugins) {
    rows.push_back({plugin.name, plugin.help});
    rows.push_back({"", join(names_of(plugin.variants), " ")});
  }
  print(align_columns(rows));
  return 0;
}

}  // namespace assay::host
