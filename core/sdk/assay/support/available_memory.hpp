#pragma once

#include <assay/support/cgroups.hpp>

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
  for (const std::filesystem::path& group : cgroup_folders("memory", root)) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      std::ifstream file(group / name);
      if (std::size_t limit = 0; file >> limit) least = std::min(least, limit);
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
