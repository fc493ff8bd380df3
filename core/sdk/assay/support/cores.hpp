#pragma once

#include <sched.h>

#include <algorithm>
#include <thread>

namespace assay {

// The cores that this process may run on, which under a scheduler are fewer than the machine has.
inline int usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

}  // namespace assay
