#pragma once

#include "worker/conditions/threads.hpp"

#include <assay/support/stopwatch.hpp>

#include <array>
#include <cstdint>

namespace assay::host {

// What made a run take longer than it would on a quiet machine.
enum class Disturbance : std::uint8_t { none, cores, suspension, throttling, sharing };

inline const char* disturbance_name(Disturbance disturbance) {
  constexpr std::array names{"", "waiting for a core", "suspension", "a throttled GPU",
                             "a shared GPU"};
  return names.at(static_cast<std::size_t>(disturbance));
}

// How the threads of one run fared.
struct CoreUse {
  int threads = 1;            // That took part; 0 if the kernel does not tell.
  std::vector<pid_t> others;  // Those that are not the calling thread.
  // Threads ended within it, or programs took part, whose waits are unknown.
  bool is_incomplete = false;
  bool was_suspended = false;
  double longest_wait_s = 0;  // For a core, by any one thread.
  double total_wait_s = 0;
  double turns = 0;
  double ran_s = 0;            // The calling thread,
  double longest_other_s = 0;  // and the busiest of the others.

  bool is_threaded() const { return !others.empty() || is_incomplete; }
};

// Whether a wait for a core lengthened a run of so many seconds, and was not the run's own doing.
// `declared_threads` stands in for those that cannot be counted.
bool was_held_up(const CoreUse& use, double seconds, int declared_threads);

// Asks the scheduler about the time between begin and end. Use it from one thread.
class CoreWatch {
 public:
  enum class Scope : std::uint8_t {
    this_thread,
    all_threads,
    census  // Likewise, but first lets idle threads fall asleep, so that they are not counted.
  };

  Scope scope() const { return scope_; }
  void set_scope(Scope scope) { scope_ = scope; }
  void begin();
  CoreUse end();
  // Whether the process has been stopped and continued since the last call.
  bool take_suspension();

 private:
  void add_other_threads(CoreUse& use, double wall_s, double ran_s) const;

  Scope scope_ = Scope::this_thread;
  std::vector<ThreadTimes> others_;
  ThreadTimes own_;
  long sleeps_ = 0;
  bool has_been_suspended_ = false;
  double family_ran_s_ = 0;
  Stopwatch watch_;
};

// From now on, that this process was stopped and continued can be noticed.
void notice_suspensions();

}  // namespace assay::host
