#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>

// A target reads a file. It may refuse it with a std::runtime_error, and do nothing worse.
using Target = void (*)(const std::filesystem::path&);

std::map<std::string, Target> host_targets();
std::map<std::string, Target> plugin_targets();
void grid_target(const std::filesystem::path& path);

// For what a reader promises of any file that it accepts.
inline void require(bool holds) {
  if (!holds) std::abort();
}

inline std::map<std::string, Target> all_targets() {
  auto targets = host_targets();
  targets.merge(plugin_targets());
  return targets;
}

inline bool accepts(Target target, std::string_view bytes) try {
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 &&
          pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  target("/proc/self/fd/" + std::to_string(file));
  return true;
} catch (const std::runtime_error& refusal) {
  require(*refusal.what() != '\0');
  return false;
}
