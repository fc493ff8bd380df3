// Small questions to the operating system.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace assay::host {

inline std::filesystem::path own_executable() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

// A build folder, a bundle and an installed prefix all have bin/, include/, lib/cmake/assay/ and
// share/assay/, and may be moved.
inline std::filesystem::path own_prefix() {
  return own_executable().parent_path().parent_path();
}

// Empty if it is not set.
inline std::string environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

// False if either is not there.
inline bool is_same_file(const std::filesystem::path& left, const std::filesystem::path& right) {
  std::error_code absent;
  return std::filesystem::equivalent(left, right, absent);
}

}  // namespace assay::host
