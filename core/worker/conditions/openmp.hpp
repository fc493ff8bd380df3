// The plugin's OpenMP. The host links none of its own.
#pragma once

#include "common/text.hpp"

#include <sched.h>
#include <sys/types.h>

#include <thread>

namespace assay::host {

// Runs a parallel region.
using Parallel = void(void (*body)(void*), void* data, unsigned threads, unsigned flags);

// That of the runtime which these loaded libraries link, or null.
Parallel* find_openmp(const Names& paths);

// Whether these threads are the calling thread's team.
bool is_openmp_team(Parallel* parallel, const std::vector<pid_t>& others);

// With OMP_PROC_BIND or OMP_PLACES, the calling thread is tied to one core, and so would be all
// threads that it starts without OpenMP. This frees it until `bind`, or its own end.
class Unbound {
 public:
  Unbound();
  Unbound(const Unbound&) = delete;
  Unbound& operator=(const Unbound&) = delete;
  ~Unbound() { bind(); }

  void bind();

 private:
  cpu_set_t place_{};
  bool was_bound_;
};

// OpenMP's threads spin for milliseconds while they wait. On idle cores that saves waking them, but
// where two share a core, each barrier costs a time slice. The length of the spin is fixed when the
// runtime is loaded, except that it all but stops while there are more threads than cores. So the
// limit is a team of threads that sleep.
class SpinLimit {
 public:
  // Without OpenMP, it is never on.
  explicit SpinLimit(Parallel* parallel) : parallel_(parallel) {}

  bool is_available() const { return parallel_ != nullptr; }
  bool is_on() const { return leader_.joinable(); }
  void turn(bool on);

 private:
  Parallel* parallel_;
  std::jthread leader_;
};

}  // namespace assay::host
