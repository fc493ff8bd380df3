#pragma once

#include "protocol/case.hpp"
#include "protocol/messages.hpp"

#include <sys/types.h>

#include <map>

namespace assay::host {

// Who reads and who writes each file, under whatever name, so that nothing is overwritten.
class FileGuard {
 public:
  FileGuard() = default;
  // With a `root`, what cases read and all that is written must be within that folder.
  explicit FileGuard(fs::path root) : root_(std::move(root)) {}

  // These throw UsageError. An `owner` is what messages call the file, such as "the experiment".
  void read(const fs::path& path, const std::string& owner);
  // The plugin's libraries, and the files that the cases' parameters name.
  void add(const PluginInfo& plugin, const std::vector<Case>& cases);
  void write(const fs::path& path, const std::string& owner);
  // With its journal.
  void write_results(const fs::path& path);

  // As a FileCheck.
  std::string objection_to(const FileUse& use);

 private:
  static constexpr std::int64_t no_case = -1;

  struct User {
    std::string owner;  // Empty if the plugin has named the file.
    FileUse use;
  };

  void add_output(const NamedFile& file, const User& user);
  void confine(const PluginInfo& plugin, const Case& current) const;
  void claim(const User& user, bool is_shared = false);
  static void refuse_clash(const User& first, const User& second);

  fs::path root_;
  std::map<std::string, User> by_path_;
  std::map<std::pair<dev_t, ino_t>, User> by_inode_;  // For hard links.
  std::map<std::string, User> by_stem_;
};

}  // namespace assay::host
