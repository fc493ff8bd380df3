#pragma once

#include <filesystem>
#include <map>
#include <string>

// A target reads a file. It may refuse it with a std::runtime_error, and do nothing worse.
using Target = void (*)(const std::filesystem::path&);

std::map<std::string, Target> host_targets();
std::map<std::string, Target> plugin_targets();

// For what a reader promises of any file that it accepts.
inline void require(bool holds) {
  if (!holds) std::abort();
}
