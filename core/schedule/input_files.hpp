#pragma once

#include "results/manifest.hpp"
#include "schedule/watched_file.hpp"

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
  // What is in those of these that have been noted, now.
  Manifest contents(const Names& paths);
  // Since it was noted, by its portable name.
  bool has_changed(const std::string& name) { return files_.at(name).has_changed(); }
  Manifest checksums() const;

 private:
  // False if it is no regular file that can be read.
  bool add(const std::string& name);

  std::filesystem::path folder_;
  std::map<std::string, WatchedFile> files_;
};

}  // namespace assay::host
