// What the page's controls say: {"variant": NAME, "settings": {NAME: TEXT, ...}}.
#pragma once

#include "engine/plan/file_guard.hpp"
#include "json.hpp"
#include "memory_file.hpp"

namespace assay::host {

// One case, checked. "edited": {"parameter": NAME, "csv": TEXT} stands for a file.
class ChosenCase {
 public:
  ChosenCase(const PluginInfo& plugin, const Json& given);  // Throws UsageError.

  // It writes no files.
  RunCase request;

  std::string objection_to(const FileUse& use);

 private:
  FileGuard files_;
  std::optional<MemoryFile> edited_;
};

// `name` is what the runner finds the plugin by. An experiment runs the "variants", against the
// "baseline". Both throw UsageError.
std::string as_experiment(const std::string& name, const PluginInfo& plugin, const Json& given);
Names as_arguments(const std::string& name, const PluginInfo& plugin, const Json& given);

}  // namespace assay::host
