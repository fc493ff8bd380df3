#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

namespace assay {

// A line of /proc/meminfo or /proc/self/status in bytes, or `otherwise` if there is none.
inline std::size_t proc_bytes(const char* file, const std::string& key, std::size_t otherwise) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key)) return std::stoull(line.substr(key.size())) * 1024;
  }
  return otherwise;
}

// What a scheduler or a container allows: the least limit of our control group and its ancestors.
inline std::size_t cgroup_memory_limit(const std::filesystem::path& root = "/") {
  std::size_t least = std::numeric_limits<std::size_t>::max();
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_version_2 = line.starts_with("0::");
    if (!is_version_2 && line.find(":memory:") == std::string::npos) continue;
    const auto mount = root / (is_version_2 ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    std::filesystem::path group = line.substr(line.find('/') + 1);
    for (bool is_top = false; !is_top; group = group.parent_path()) {
      std::ifstream file(mount / group / (is_version_2 ? "memory.max" : "memory.limit_in_bytes"));
      if (std::size_t limit = 0; file >> limit) least = std::min(least, limit);
      is_top = !group.has_relative_path();
    }
  }
  return least;
}

// How much more host memory this process can have.
inline std::size_t available_memory() {
  static const std::size_t group_limit = cgroup_memory_limit();
  const auto left_of = [](std::size_t limit, const char* used) {
    return limit - std::min(limit, proc_bytes("/proc/self/status", used, 0));
  };
  rlimit space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &space);
  return std::min({proc_bytes("/proc/meminfo", "MemAvailable:", group_limit),
                   left_of(group_limit, "RssAnon:"), left_of(space.rlim_cur, "VmSize:")});
}

}  // namespace assay
