// The files that a case reads and writes.
#pragma once

#include "protocol/plugin_info.hpp"

#include <filesystem>
#include <functional>

namespace assay::host {

struct NamedFile {
  const ParameterInfo* parameter;
  std::filesystem::path path;
};

// Those that these values of the plugin's parameters name, without folders.
std::vector<NamedFile> named_inputs(const PluginInfo& plugin, const std::vector<Value>& values);
std::vector<NamedFile> named_outputs(const PluginInfo& plugin, const std::vector<Value>& values);

// One that the plugin names while the case runs.
struct FileUse {
  std::int64_t case_number = 0;
  std::string path;
  bool is_output = false;
  std::string contents;  // Cases that agree on these may write one file.

  auto fields() { return std::tie(case_number, path, is_output, contents); }
};

// Returns what speaks against the use, or nothing.
using FileCheck = std::function<std::string(const FileUse&)>;

}  // namespace assay::host
