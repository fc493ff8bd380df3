// The plugin's OpenMP. The host links none of its own.
#pragma once

#include "common/text.hpp"

#include <sched.h>
#include <sys/types.h>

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

}  // namespace assay::host
