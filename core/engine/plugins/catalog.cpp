#include "engine/plugins/catalog.hpp"

#include "common/checksum.hpp"
#include "engine/plugins/compile.hpp"

#include <fmt/ranges.h>

#include <fstream>
#include <iomanip>

namespace assay::host {
namespace {

std::vector<fs::path> libraries_in(const Context& context, const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::path& file : fs::directory_iterator(folder, error))
    if (file.extension() == ".so") files.push_back(file);
  if (error) context.notice(fmt::format("cannot look in {}: {}", folder.string(), error.message()));
  std::sort(files.begin(), files.end());
  return files;
}

// Only loading a library tells its name, so that is kept in a file of the user's cache, for as long
// as the library stays the same. Where that cannot be written, it is only slower.
class CachedName {
 public:
  explicit CachedName(const fs::path& library)
      : stamp_(fmt::to_string(fmt::join(stamp_of(library), "-"))) {
    std::error_code absent;
    const std::string key = text_checksum(fs::weakly_canonical(library, absent).string());
    if (const fs::path folder = cache_folder("names"); !folder.empty())
      file_ = folder / split(key, ':')[1];
  }

  // The stamp comes last, so that a part of a file is none.
  std::optional<std::pair<std::string, bool>> read() const {
    std::pair<std::string, bool> kept;
    std::string stamp;
    std::ifstream(file_) >> std::quoted(kept.first) >> kept.second >> stamp;
    return stamp == stamp_ ? std::optional(kept) : std::nullopt;
  }

  void write(const std::string& name, bool is_extension) const {
    std::error_code read_only;
    fs::create_directories(file_.parent_path(), read_only);
    std::ofstream(file_) << std::quoted(name) << ' ' << is_extension << ' ' << stamp_ << '\n';
  }

 private:
  std::string stamp_;
  fs::path file_;
};

Paths search_path(const Context& context, const Names& folders) {
  Paths found;
  const auto add = [&](const fs::path& folder) {
    std::error_code error;
    if (!fs::is_directory(folder, error)) return false;
    const auto same = [&](const fs::path& other) { return is_same_file(folder, other); };
    if (std::none_of(found.begin(), found.end(), same)) found.push_back(folder);
    return true;
  };
  for (const std::string& folder : folders)
    if (!add(folder)) fail<UsageError>("--plugin-dir: there is no folder {}", folder);
  for (const std::string& folder : split(environment("ASSAY_PLUGIN_PATH"), ':')) {
    // In PATH an empty entry means the current folder; here that has to be asked for.
    if (!folder.empty() && !add(folder))
      context.notice("ASSAY_PLUGIN_PATH: there is no folder " + folder);
  }
  add(context.executable().parent_path() / "plugins");
  add(context.prefix() / "lib/assay/plugins");
  return found;
}

}  // namespace

Catalog::Catalog(const Context& context, const Names& folders)
    : Catalog(context, search_path(context, folders), {}) {
  // Only the runner's own: in a user's folder, any script would have to be run to tell.
  std::error_code absent;
  for (const fs::path& file :
       fs::directory_iterator(context.prefix() / "share/assay/plugins", absent))
    if (is_script(file) && !contains(names(), file.stem().string()))
      libraries_.push_back({file, file.stem()});
  const Names known = names();
  for (const Library& library : libraries_)
    if (library.is_extension && !contains(known, library.name))
      ignore(library.path, "it extends an " + unknown_name("plugin", library.name, known));
}

Catalog::Catalog(const Context& context, const Paths& folders, const Environment& environment)
    : context_(context), worker_(context, {.environment = environment}) {
  for (const fs::path& folder : folders)
    for (const fs::path& file : libraries_in(context, folder)) identify(file);
}

void Catalog::identify(const fs::path& file) {
  const CachedName cached(file);
  if (const auto known = cached.read()) {
    libraries_.push_back({file, known->first, known->second});
    return;
  }
  try {
    const auto info = worker_.ask<PluginInfo>(DescribePlugin{{file}});
    libraries_.push_back({file, info.name, info.is_extension});
    cached.write(info.name, info.is_extension);
  } catch (const NotAPlugin& error) {
    // Beside plugins lie the libraries that they link.
    file.filename().string().starts_with("lib") ? cached.write("", false)
                                                : ignore(file, error.what());
  } catch (const std::runtime_error& error) {
    ignore(file, error.what());
  }
}

void Catalog::ignore(const std::string& path, const std::string& reason) {
  context_.notice(fmt::format("ignoring {}: {}", path, reason));
  ignored_.push_back(path);
}

Names Catalog::names() const {
  Names names;
  for (const Library& library : libraries_)
    if (!library.is_extension && !library.name.empty()) append_new(names, {library.name});
  return names;
}

PluginInfo Catalog::extend(const std::string& path) {
  auto plugin = worker_.ask<PluginInfo>(DescribePlugin{{path}});
  for (const Library& library : libraries_) {
    if (!library.is_extension || library.name != plugin.name) continue;
    Names paths = plugin.paths();
    paths.push_back(library.path);
    try {
      plugin = worker_.ask<PluginInfo>(DescribePlugin{paths});
    } catch (const std::runtime_error& error) {
      ignore(library.path, fmt::format("it cannot add to {}: {}", plugin.name, error.what()));
    }
  }
  return plugin;
}

std::string Catalog::script_of(const std::string& name) const {
  const Library* library = find_named(libraries_, name);
  return library != nullptr && is_script(library->path) ? library->path : "";
}

PluginInfo Catalog::describe_file(const fs::path& file) {
  std::error_code absent;
  if (!fs::is_regular_file(file, absent)) fail<UsageError>("there is no file {}", file.string());
  const bool is_source = !is_script(file) && file.extension() != ".so";
  LibraryInfo library =
      is_source ? compile_plugin(context_, file) : LibraryInfo{fs::absolute(file), "", ""};
  try {
    auto plugin = worker_.ask<PluginInfo>(DescribePlugin{{library.path}});
    library.compiler = plugin.libraries[0].compiler;
    if (is_source) plugin.libraries = {library};
    return plugin;
  } catch (const std::runtime_error& error) {
    fail<UsageError>("{}: {}", file.string(), error.what());
  }
}

PluginInfo Catalog::from_file(const fs::path& file) {
  PluginInfo own = describe_file(file);
  if (!own.is_extension) return own;
  try {
    PluginInfo whole =
        is_plugin_file(own.name) ? describe_file(file.parent_path() / own.name) : get(own.name);
    if (whole.is_extension) fail("{} has no workload to extend", own.name);
    if (is_among(own.paths()[0], whole.paths())) return whole;
    append(whole.libraries, own.libraries);
    auto plugin = worker_.ask<PluginInfo>(DescribePlugin{whole.paths()});
    plugin.libraries = whole.libraries;
    return plugin;
  } catch (const std::runtime_error& error) {
    fail<UsageError>("{}: {}", file.string(), error.what());
  }
}

std::optional<PluginInfo> Catalog::find(const std::string& name) {
  if (is_plugin_file(name)) return from_file(name);
  if (const std::string script = script_of(name); !script.empty()) return from_file(script);
  std::optional<PluginInfo> plugin;
  for (const Library& library : libraries_) {
    if (library.is_extension || library.name != name || name.empty()) continue;
    try {
      if (plugin) fail("the name '{}' is already taken by {}", name, plugin->paths()[0]);
      plugin = extend(library.path);
    } catch (const std::runtime_error& error) {
      ignore(library.path, error.what());
    }
  }
  return plugin;
}

PluginInfo Catalog::get(const std::string& name) {
  if (std::optional<PluginInfo> plugin = find(name)) return std::move(*plugin);
  Names others = names();
  std::erase(others, name);
  fail<UsageError>("{} (your own are found through --plugin-dir)",
                   unknown_name("plugin", name, others));
}

}  // namespace assay::host
