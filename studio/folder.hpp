// The files that the page may read and write: those under the current folder.
#pragma once

#include "common/errors.hpp"

namespace assay::host {

// Writing would replace this file, and the user has not said that it may.
struct FileExists : UsageError {
  explicit FileExists(const fs::path& file) : UsageError(file.string() + " exists") {}
};

inline fs::path studio_root() {
  return fs::current_path();
}

bool is_experiment_file(const fs::path& file);

// Relative to the folder, and the nearest first. Only so many, and none that is hidden or built.
Names list_files(const fs::path& folder);

// Throws FileExists, unless it `replaces` or the file holds the same.
void save_file(const fs::path& name, const std::string& bytes, bool replaces);

// Adds a number to the name if it is taken by other contents. Returns the name that it has.
std::string keep_file(const fs::path& name, const std::string& bytes);

}  // namespace assay::host
