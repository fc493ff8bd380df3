#include "worker/library.hpp"

#include "common/errors.hpp"

#include <dlfcn.h>
#include <link.h>
#include <boost/dll/shared_library.hpp>

#include <cstring>
#include <span>

namespace assay::host {
namespace {

PluginTable load_library(const std::string& path) {
  constexpr const char* entry = "assay_plugin_entry";
  // With lazy binding, a missing symbol would surface in the middle of a sweep.
  const auto mode =
      boost::dll::load_mode::rtld_now | static_cast<boost::dll::load_mode::type>(RTLD_NODELETE);
  std::error_code error;
  const boost::dll::shared_library library(std::filesystem::absolute(path), error, mode);
  if (error) {
    const char* cause = dlerror();
    fail("it cannot be loaded: {}", cause != nullptr ? cause : error.message());
  }
  if (!library.has(entry)) fail("{}: it does not export {}", not_a_plugin, entry);
  PluginTable table = read_plugin_table(library.get<decltype(assay_plugin_entry)>(entry)());
  table.info.libraries[0].path = path;
  return table;
}

}  // namespace

Names loaded_libraries() {
  Names paths;
  const auto note = [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
    if (std::strchr(library->dlpi_name, '/') != nullptr)  // The program and the vDSO have none.
      static_cast<Names*>(list)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(note, &paths);
  return paths;
}

PluginTable load_plugin(const Names& paths) {
  PluginTable plugin = load_library(paths.at(0));
  for (const std::string& path : std::span(paths).subspan(1)) extend(plugin, load_library(path));
  return plugin;
}

}  // namespace assay::host
