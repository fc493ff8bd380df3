#pragma once

#include <assay/support/cgroups.hpp>

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <optional>
#include <thread>

namespace assay {

// The cores that this thread may run on, which under a scheduler are fewer than the machine has.
inline int allowed_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

// How many cores' time a container allows; infinite if it sets no limit.
inline double cgroup_cpu_quota(const std::filesystem::path& root = "/") {
  double least = std::numeric_limits<double>::infinity();
  for (const std::filesystem::path& group : cgroup_folders("cpu", root)) {
    double quota = 0;
    double period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0) least = std::min(least, quota / period);
  }
  return least;
}

// The cores that can be kept busy. A thread for part of a core would hold the others up.
inline int available_cores() {
  static const double quota = cgroup_cpu_quota();
  return static_cast<int>(std::clamp<double>(quota, 1, allowed_cores()));
}

// The first number in one of OpenMP's variables.
inline std::optional<int> count_in_environment(const char* variable) {
  const char* text = std::getenv(variable);
  const long count = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
  if (count <= 0) return {};
  return static_cast<int>(std::min<long>(count, 1024));
}

// How many threads "every core" means. In a plugin this holds also where OpenMP has tied the
// calling thread to one core, since the host sets OMP_NUM_THREADS if the user has not.
inline int usable_cores() {
  const int wanted = count_in_environment("OMP_NUM_THREADS").value_or(available_cores());
  return std::min(wanted, count_in_environment("OMP_THREAD_LIMIT").value_or(wanted));
}

}  // namespace assay
