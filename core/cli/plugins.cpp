// `runner list`, and `runner new`, which fills in the template in share/assay/new.
#include "cli/commands.hpp"
#include "engine/plugins/catalog.hpp"
#include "experiment/yaml.hpp"
#include "views/plugin_help.hpp"
#include "views/view.hpp"
#include "worker/load/plugin_table.hpp"

#include <fstream>

namespace assay::host {
namespace {

// The template is a working project of this name.
constexpr const char* template_name = "my_plugin";

void check_new_name(const Context& context, const std::string& name, const Names& plugin_dirs) {
  try {
    check_plugin_name(name);
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
  constexpr std::array<std::string_view, 6> cmake_targets{"all",  "clean",   "edit_cache",
                                                          "help", "install", "rebuild_cache"};
  if (contains(cmake_targets, name)) fail<UsageError>("CMake keeps the name '{}' for itself", name);
  if (const auto taken = Catalog(context, plugin_dirs).find(name)) {
    fail<UsageError>("the name '{}' is taken by {}; to add a variant to that, see {}", name,
                     taken->paths()[0], (context.prefix() / "share/assay/examples").string());
  }
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(name, ignored)) &&
      !(fs::is_directory(name, ignored) && fs::is_empty(name, ignored)))
    fail<UsageError>("./{} exists; choose another name, or remove it", name);
}

using Files = std::map<std::string, std::string>;

Files fill_in_template(const fs::path& prefix, const std::string& name) {
  const fs::path folder = prefix / "share/assay/new";
  std::error_code error;
  Files files;
  for (const fs::path& file : fs::directory_iterator(folder, error)) {
    if (!fs::is_regular_file(file)) continue;
    files[replace_all(file.filename().string(), template_name, name)] =
        replace_all(read_text_file(file), template_name, name);
  }
  if (files.empty()) fail("the template is missing from {}", folder.string());
  return files;
}

void write_project(const fs::path& folder, const Files& files) {
  std::error_code error;
  const bool made = fs::create_directory(folder, error);
  if (error) fail("cannot make {}: {}", folder.string(), error.message());
  for (const auto& [name, text] : files) {
    std::ofstream file(folder / name);
    file << text;
    file.close();
    if (file) continue;
    const std::error_code cause(errno, std::generic_category());
    for (const auto& entry : files) fs::remove(folder / entry.first, error);
    if (made) fs::remove(folder, error);
    fail("cannot write {}: {}", (folder / name).string(), cause.message());
  }
}

}  // namespace

int new_command(Terminal& terminal, const std::string& name, const Names& plugin_dirs) {
  check_new_name(terminal.context(), name, plugin_dirs);
  const Files files = fill_in_template(terminal.context().prefix(), name);
  write_project(name, files);
  Names written;
  for (const auto& entry : files) written.push_back(entry.first);
  const std::string stem = name + "/" + name;
  const bool is_on_path = std::string_view(program_invocation_name) == "runner";
  const std::string sdk =
      is_on_path ? "" : " -DCMAKE_PREFIX_PATH=" + shell_quoted(terminal.context().prefix());
  print(
      fmt::format("Wrote {1} in {0}/. To run it:\n\n  {2}\n\nOr to build it as a library:\n\n"
                  "  cmake -S {0} -B {0}/build{4} && cmake --build {0}/build\n  {3}\n",
                  name, join(written), own_command({stem + ".cu"}),
                  own_command({stem + ".yaml", "--plugin-dir", name + "/build"}), sdk));
  return 0;
}

int list_command(Terminal& terminal, const std::string& name, const Names& plugin_dirs) {
  Catalog catalog(terminal.context(), plugin_dirs);
  if (!name.empty()) {
    print(format_plugin_help(catalog.get(name)));
    return 0;
  }
  std::vector<Names> rows;
  for (const std::string& known : catalog.names()) {
    if (!catalog.script_of(known).empty()) {  // Loading it would take Python, and seconds.
      rows.push_back(
          {known, fmt::format("A Python plugin, which `runner list {}` describes", known)});
      continue;
    }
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
