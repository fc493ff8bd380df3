#pragma once

#include "engine/plugins/linked.hpp"
#include "engine/workers/client.hpp"

namespace assay::host {

// The plugins in some folders, of which the first has precedence. A library that cannot be used, or
// whose name is taken, costs only a notice. They are loaded in a worker, so that even one that
// crashes does no harm; and once a library's name is known, only when that plugin is asked for.
class Catalog {
 public:
  // In these folders, then those of ASSAY_PLUGIN_PATH, then the runner's own. Throws UsageError.
  Catalog(const Context& context, const Names& folders);
  // In these alone.
  Catalog(const Context& context, const Paths& folders, const Environment& environment);

  Names names() const;
  // The file of a Python plugin that ships with the runner; empty if the name is not such a one's.
  std::string script_of(const std::string& name) const;

  // With what other libraries add to it. The path of a plugin's file will do for its name; such a
  // one is compiled if need be, and throws UsageError if it cannot be used.
  std::optional<PluginInfo> find(const std::string& name);
  PluginInfo get(const std::string& name);  // Throws UsageError if there is none.
  // The plugin in a library elsewhere, likewise.
  PluginInfo extend(const std::string& path);

  const Names& ignored() const { return ignored_; }  // Their paths, so far.

 private:
  struct Library {
    std::string path;
    std::string name;  // Empty if it is no plugin.
    bool is_extension = false;
  };

  PluginInfo describe_file(const fs::path& file);
  PluginInfo from_file(const fs::path& file);
  void identify(const fs::path& file);
  void ignore(const std::string& path, const std::string& reason);

  Context context_;
  WorkerClient worker_;
  std::vector<Library> libraries_;
  Names ignored_;
};

}  // namespace assay::host
