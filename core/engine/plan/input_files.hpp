#pragma once

#include "common/checksum.hpp"
#include "protocol/case.hpp"
#include "store/manifest.hpp"

namespace assay::host {

// The files that a sweep reads. Each is summed once.
class InputFiles {
 public:
  explicit InputFiles(const fs::path& experiment_folder);

  // The same from any current folder, and after the experiment has moved with its files.
  const std::string& portable(const std::string& path);
  // Likewise for a value, which may be a path or unset.
  std::string portable(const ParameterInfo& parameter, const Value& value);

  // Its line for the attribute `inputs`; nothing if it is known already, or no regular file.
  std::string note(const std::string& path);
  // "the input file a.csv has changed", for each of these that has.
  Names changes_since(const Manifest& earlier);
  // What is in the files that the case is likely to read, before it runs.
  Manifest expect(const PluginInfo& plugin, const Case& current);

  struct Read {
    std::string checksums;  // For `run_input_files`.
    std::string new_lines;  // For the attribute `inputs`.
    Names changed;          // They are not what the sweep began with.
  };
  // After it has run, and has `noted` these too.
  Read settle(const PluginInfo& plugin, const Case& current, const Names& noted,
              const Manifest& expected);

  Manifest checksums() const;

 private:
  // False if it is no regular file that can be read.
  bool add(const std::string& name);

  fs::path folder_;
  std::map<std::string, std::string> portable_;
  std::map<std::string, WatchedFile> files_;
  Names latest_noted_;
};

}  // namespace assay::host
