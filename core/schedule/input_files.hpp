#pragma once

#include "results/manifest.hpp"

#include <filesystem>

namespace assay::host {

// The files that a sweep reads. Each is summed once.
class InputFiles {
 public:
  explicit InputFiles(const std::filesystem::path& experiment_folder);

  // The same from any current folder, and after the experiment has moved with its files.
  std::string portable(const std::string& path) const;

  // Its line for the attribute `inputs`; nothing if it is known already, or no regular file.
  std::string note(const std::string& path);
  // "the input file a.csv has changed", for each of these that has.
  Names changes_since(const Manifest& earlier);
  const Manifest& checksums() const { return checksums_; }

 private:
  // False if it is no regular file that can be read.
  bool add(const std::string& name);

  std::filesystem::path folder_;
  Manifest checksums_;
};

}  // namespace assay::host
