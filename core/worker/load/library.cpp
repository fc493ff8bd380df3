#include "worker/load/library.hpp"

#include "common/errors.hpp"
#include "protocol/messages.hpp"

#include <dlfcn.h>
#include <boost/dll/shared_library.hpp>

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
  if (!library.has(entry)) fail<NotAPlugin>("it is not a plugin: it does not export {}", entry);
  PluginTable table = read_plugin_table(library.get<decltype(assay_plugin_entry)>(entry)());
  table.info.libraries[0].path = path;
  return table;
}

}  // namespace

PluginTable load_plugin(const Names& paths) {
  PluginTable plugin = load_library(paths.at(0));
  for (const std::string& path : std::span(paths).subspan(1)) extend(plugin, load_library(path));
  return plugin;
}

}  // namespace assay::host
