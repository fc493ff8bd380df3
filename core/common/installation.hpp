// Where the runner's own files are. A build folder, a bundle and an installed prefix all have
// bin/, include/, lib/cmake/assay/ and share/assay/, and may be moved.
#pragma once

#include <filesystem>

namespace assay::host {

inline std::filesystem::path own_executable() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

inline std::filesystem::path own_prefix() {
  return own_executable().parent_path().parent_path();
}

}  // namespace assay::host
