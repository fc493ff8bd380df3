// What the kernel tells of this process's threads, and of the cores that they compete for.
#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

namespace assay::host {

// Call it before a plugin is loaded. With OMP_PROC_BIND or OMP_PLACES, OpenMP then ties the loading
// thread to one core, which hides the others; and by itself it knows nothing of a CPU quota.
void note_cores();
int cores_at_start();      // That we may run on,
int cores_within_quota();  // and may keep busy.
int machine_cores();
void unbind_this_thread();
pid_t this_thread_id();

// Totals since the thread began.
struct ThreadTimes {
  pid_t id = 0;
  double ran_s = 0;
  double waited_s = 0;  // Ready to run, and without a core.
  double turns = 0;     // How often it was given one.
};

std::vector<pid_t> other_threads();
// Nothing if it has ended, or the kernel keeps no such figures.
std::optional<ThreadTimes> read_thread(pid_t id);
ThreadTimes read_this_thread();  // Its id is then 0.

// Gives threads that spin for want of work some time to fall asleep.
void wait_for_other_threads();

// How many threads of other programs are running or ready to, on the whole machine.
int count_competitors();
// Whether they leave fewer than so many of our cores.
bool is_short_of_cores(int threads);

}  // namespace assay::host
