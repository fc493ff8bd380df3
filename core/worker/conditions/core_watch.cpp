#include "worker/conditions/core_watch.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <utility>

namespace assay::host {
namespace {

sigset_t only_sigcont() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCONT);
  return signals;
}

bool take_sigcont() {
  const sigset_t signals = only_sigcont();
  const timespec at_once{};
  return sigtimedwait(&signals, nullptr, &at_once) == SIGCONT;
}

long count_sleeps() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

bool has_children() {
  siginfo_t ended{};
  return waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0;
}

// With the threads that have ended, and the programs that have been waited for.
double family_ran_s() {
  timespec own{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  return static_cast<double>(own.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
         1e-6 * static_cast<double>(children.ru_utime.tv_usec + children.ru_stime.tv_usec) +
         1e-9 * static_cast<double>(own.tv_nsec);
}

}  // namespace

bool was_held_up(const CoreUse& use, double seconds, int declared_threads) {
  if (use.is_incomplete && is_short_of_cores(declared_threads)) return true;
  // At a barrier all wait for the one that is late, so brief waits of many threads add up.
  const double wait_s = std::max(use.longest_wait_s, use.total_wait_s / 5);
  constexpr double share = 0.05;
  constexpr double least_s = 50e-6;
  if (wait_s <= std::max(share * seconds, least_s)) return false;
  // Threads also wait as they wake up, and for each other if there are more of them than cores.
  constexpr double wake_up_s = 100e-6;
  const bool may_be_own_doing = use.is_incomplete || use.threads > cores_within_quota() ||
                                use.total_wait_s <= wake_up_s * use.turns;
  return !may_be_own_doing || is_short_of_cores(use.threads);
}

// Each reading encloses the next, here and in end, so that reading takes nobody's time.
void CoreWatch::begin() {
  if (scope_ == Scope::census) wait_for_other_threads();
  has_been_suspended_ |= take_sigcont();
  others_.clear();
  if (scope_ != Scope::this_thread) {
    for (const pid_t id : other_threads())
      if (const auto times = read_thread(id)) others_.push_back(*times);
  }
  sleeps_ = count_sleeps();
  own_ = read_this_thread();
  if (scope_ != Scope::this_thread) family_ran_s_ = family_ran_s();
  watch_.restart();
}

CoreUse CoreWatch::end() {
  const double wall_s = watch_.seconds();
  const double all_ran_s = scope_ != Scope::this_thread ? family_ran_s() - family_ran_s_ : 0;
  const ThreadTimes own = read_this_thread();
  CoreUse use;
  use.was_suspended = take_sigcont();
  has_been_suspended_ |= use.was_suspended;
  if (own.id == 0) {
    use.threads = 0;
    return use;
  }
  const double ran_s = own.ran_s - own_.ran_s;
  // Time that a hypervisor or a quota takes away shows only as time in which it did not run.
  const bool has_slept = count_sleeps() != sleeps_;
  const double missing_s = has_slept ? 0 : wall_s - ran_s;
  use.total_wait_s = use.longest_wait_s = std::max(own.waited_s - own_.waited_s, missing_s);
  use.turns = own.turns - own_.turns;
  use.ran_s = ran_s;
  if (scope_ != Scope::this_thread) add_other_threads(use, wall_s, all_ran_s - ran_s);
  // Set against the others' work, since their lateness would lengthen the wall time.
  const bool has_only_handed_over = has_slept && ran_s < 0.02 * use.longest_other_s;
  if (has_only_handed_over) use.threads -= 1;
  return use;
}

void CoreWatch::add_other_threads(CoreUse& use, double wall_s, double ran_s) const {
  for (const pid_t id : other_threads()) {
    const auto now = read_thread(id);
    if (!now) continue;
    const auto known = std::ranges::find(others_, id, &ThreadTimes::id);
    const ThreadTimes before = known != others_.end() ? *known : ThreadTimes{};
    const double wait_s = now->waited_s - before.waited_s;
    use.longest_wait_s = std::max(use.longest_wait_s, wait_s);
    use.total_wait_s += wait_s;
    use.turns += now->turns - before.turns;
    ran_s -= now->ran_s - before.ran_s;
    if (now->ran_s == before.ran_s) continue;
    use.threads += 1;
    use.others.push_back(id);
    use.longest_other_s = std::max(use.longest_other_s, now->ran_s - before.ran_s);
  }
  use.is_incomplete = ran_s > 0.1 * wall_s || (use.ran_s < wall_s / 2 && has_children());
}

bool CoreWatch::take_suspension() {
  const bool is_pending = take_sigcont();
  return std::exchange(has_been_suspended_, false) || is_pending;
}

// Blocked, the signal still continues the process, and then stays pending.
void notice_suspensions() {
  const sigset_t signals = only_sigcont();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace assay::host
