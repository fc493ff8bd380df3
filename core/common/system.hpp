// Small questions to the operating system.
#pragma once

#include <sys/stat.h>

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

// The rights to read and write that the file withholds from its group and from others.
inline std::filesystem::perms closed_permissions(const std::filesystem::path& file) {
  std::error_code absent;
  return ~std::filesystem::status(file, absent).permissions() & std::filesystem::perms{0066};
}

// Files that this process makes from now on withhold these too.
inline void close_new_files(std::filesystem::perms closed) {
  umask(umask(0077) | static_cast<mode_t>(closed));
}

}  // namespace assay::host
