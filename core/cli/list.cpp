#include "cli/commands.hpp"
#include "engine/plugins/catalog.hpp"
#include "views/plugin_help.hpp"
#include "views/view.hpp"

namespace assay::host {

int list_command(Terminal& terminal, const std::string& name, const Names& plugin_dirs) {
  Catalog catalog(terminal.context(), plugin_dirs);
  if (!name.empty()) {
    print(format_plugin_help(catalog.get(name)));
    return 0;
  }
  std::vector<Names> rows;
  for (const std::string& known : catalog.names()) {
    const std::optional<PluginInfo> plugin = catalog.find(known);
    if (!plugin) continue;
    rows.push_back({plugin->name, plugin->help});
    rows.push_back({"", join(names_of(plugin->variants), " ")});
  }
  if (rows.empty()) notice("no plugins were found; name their folder with --plugin-dir");
  print(align_columns(rows));
  return 0;
}

}  // namespace assay::host
