#pragma once

#include "protocol/case.hpp"
#include "worker/conditions/core_watch.hpp"
#include "worker/conditions/openmp.hpp"
#include "worker/timer.hpp"

namespace assay::host {

// Says of each run of a case whether the host's other work disturbed it, and keeps threads from
// spinning while it does.
class HostWatch {
 public:
  // Before the case is set up. `declared_threads` is how many it may be expected to use.
  HostWatch(const Names& paths, const Measure& measure, bool on_gpu, int declared_threads);

  // Around a run. Before sampling, its threads are counted.
  void begin() { cores_.begin(); }
  void end(Timing& timing);

  bool wants_census() const { return is_threaded_; }
  void count_threads(const Timing& timing);
  std::int64_t threads() const { return threads_; }  // 0 if they cannot be counted.

  void begin_sampling();
  bool limits_spinning() const { return limit_.is_on(); }
  Disturbance judge(const Timing& timing);
  bool take_suspension() { return cores_.take_suspension(); }

  // The share of the machine's cores that other programs were using, on average.
  double load();

 private:
  bool was_slowed(const Timing& timing) const;
  void choose_manner(bool was_disturbed);
  void choose_scope();
  void look_for_competitors();

  bool on_gpu_;
  int declared_threads_;
  std::int64_t shortest_spell_;
  CoreWatch cores_;
  Unbound unbound_;
  Parallel* parallel_;
  std::vector<pid_t> other_threads_;
  bool has_team_ = false;  // They are OpenMP's.
  SpinLimit limit_;
  bool is_sampling_ = false;
  double last_run_s_ = 0;
  double yardstick_s_ = not_a_number;
  Stopwatch since_yardstick_;
  bool is_threaded_ = true;
  std::int64_t threads_ = 0;
  int strikes_ = 0;         // Disturbed samples in a row, of those whose threads could spin.
  std::int64_t spell_ = 0;  // Samples until they may spin again.
  double competitors_ = 0;
  int looks_ = 0;
  Stopwatch since_look_;
};

}  // namespace assay::host
