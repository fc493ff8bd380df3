#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace assay {

// Where a scheduler or a container may have set limits of this kind, "cpu" or "memory": the folders
// of our control group and its ancestors, in version 1 or 2.
inline std::vector<std::filesystem::path> cgroup_folders(const std::string& controller,
                                                         const std::filesystem::path& root = "/") {
  std::vector<std::filesystem::path> folders;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::size_t slash = line.find('/');
    std::string controllers = line.substr(0, slash);
    std::replace(controllers.begin(), controllers.end(), ':', ',');
    const bool is_version_2 = line.starts_with("0::");
    if (!is_version_2 && controllers.find(',' + controller + ',') == std::string::npos) continue;
    const auto mount = root / "sys/fs/cgroup" / (is_version_2 ? "" : controller);
    std::filesystem::path group = line.substr(slash + 1);
    for (bool is_top = false; !is_top; group = group.parent_path()) {
      folders.push_back(mount / group);
      is_top = !group.has_relative_path();
    }
  }
  return folders;
}

}  // namespace assay
