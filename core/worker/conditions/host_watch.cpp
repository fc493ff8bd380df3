#include "worker/conditions/host_watch.hpp"

#include "worker/conditions/yardstick.hpp"

namespace assay::host {
namespace {

// Threads that may not spin have to be woken, which an idle machine would have spared them. In a
// run this long, doing so once would be just noticeable.
constexpr double woken_run_s = 2e-3;

}  // namespace

HostWatch::HostWatch(const Names& paths, const Measure& measure, bool on_gpu, int declared_threads)
    : on_gpu_(on_gpu),
      declared_threads_(declared_threads),
      shortest_spell_(measure.min_samples + 1),
      parallel_(find_openmp(paths)),
      limit_(parallel_),
      is_threaded_(!on_gpu) {
  if (limit_.is_available()) limit_.turn(is_short_of_cores(declared_threads));
  // The driver has threads of its own, so those of a CUDA variant are not counted.
  if (!on_gpu)
    cores_.set_scope(measure.once ? CoreWatch::Scope::all_threads : CoreWatch::Scope::census);
}

void HostWatch::end(Timing& timing) {
  timing.cores = cores_.end();
  last_run_s_ = timing.seconds;
  const bool mostly_slept = !is_threaded_ && timing.cores.ran_s < timing.seconds / 2;
  const bool is_mostly_on_gpu = timing.launch_s < timing.seconds / 10;
  if (!is_sampling_ || is_mostly_on_gpu || mostly_slept) return;
  constexpr double fresh_s = 200e-6;
  if (std::isnan(yardstick_s_) || since_yardstick_.seconds() > fresh_s) {
    const double for_s = std::min(0.02 * timing.seconds, 1e-3);
    yardstick_s_ = has_team_ ? time_yardstick(for_s, parallel_, static_cast<int>(threads_))
                             : time_yardstick(for_s);
    since_yardstick_.restart();
  }
  timing.yardstick_s = yardstick_s_;
}

void HostWatch::count_threads(const Timing& timing) {
  if (!is_threaded_) return;
  is_threaded_ = timing.cores.is_threaded();
  other_threads_ = timing.cores.others;
  threads_ = timing.cores.is_incomplete ? 0 : timing.cores.threads;
  strikes_ = was_held_up(timing.cores, timing.seconds, declared_threads_) ? 1 : 0;
}

void HostWatch::begin_sampling() {
  is_sampling_ = true;
  has_team_ = threads_ > 0 && is_openmp_team(parallel_, other_threads_);
  // The caller is one of its team, however little it has to do.
  if (has_team_) threads_ = std::ssize(other_threads_) + 1;
  if (has_team_ || !is_threaded_) unbound_.bind();
  if (is_threaded_ && limit_.is_on()) {
    limit_.turn(is_short_of_cores(threads_ > 0 ? static_cast<int>(threads_) : declared_threads_));
    spell_ = shortest_spell_;
    strikes_ = limit_.is_on() ? 1 : strikes_;
  }
  choose_scope();
  look_for_competitors();
}

Disturbance HostWatch::judge(const Timing& timing) {
  constexpr double look_interval_s = 0.02;
  const bool is_slow = was_slowed(timing);
  if (since_look_.seconds() > look_interval_s) look_for_competitors();
  if (timing.cores.was_suspended) return Disturbance::suspension;
  choose_manner(is_slow);
  choose_scope();
  return is_slow ? Disturbance::cores : Disturbance::none;
}

bool HostWatch::was_slowed(const Timing& timing) const {
  CoreUse use = timing.cores;
  if (on_gpu_)  // Once its work is launched, the GPU does not wait for the host.
    use.total_wait_s = use.longest_wait_s = std::min(use.longest_wait_s, timing.launch_s);
  if (was_held_up(use, timing.seconds, declared_threads_)) return true;
  return limit_.is_on() && is_threaded_ &&
         (cores_.scope() == CoreWatch::Scope::this_thread ||
          woken_run_s * use.turns / std::max(use.threads, 1) > timing.seconds);
}

// Asking after each thread gives the others time to sleep more deeply, so it is left out where the
// answer is known.
void HostWatch::choose_scope() {
  const bool watches_all = is_threaded_ && !(limit_.is_on() && last_run_s_ < woken_run_s);
  cores_.set_scope(watches_all ? CoreWatch::Scope::all_threads : CoreWatch::Scope::this_thread);
}

// Only spinning threads give the true time of a short run, so they are tried again, ever more
// rarely.
void HostWatch::choose_manner(bool was_disturbed) {
  if (limit_.is_on()) {
    if (is_threaded_ && --spell_ <= 0) limit_.turn(false);
    return;
  }
  strikes_ = was_disturbed ? strikes_ + 1 : 0;
  if (strikes_ < 2) return;
  constexpr int most_doublings = 4;
  spell_ = shortest_spell_ << std::min(strikes_ - 2, most_doublings);
  limit_.turn(true);
}

void HostWatch::look_for_competitors() {
  competitors_ += count_competitors();
  looks_ += 1;
  since_look_.restart();
}

double HostWatch::load() {
  if (since_look_.seconds() > 1e-3) look_for_competitors();
  return competitors_ / looks_ / machine_cores();
}

}  // namespace assay::host
