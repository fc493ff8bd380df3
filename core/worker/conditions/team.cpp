#include "worker/conditions/team.hpp"

#include "worker/conditions/core_watch.hpp"

#include <algorithm>
#include <cmath>

namespace assay::host {

Team::Team(int cores) : cores_(cores), together_(cores) {
  // Should one fail to start, these end the worker; a jthread would wait at the barrier for ever.
  for (int core = 1; core < cores; ++core) {
    helpers_.emplace_back([this, core] {
      while (take_part(core)) {
      }
    });
  }
}

Team::~Team() {
  job_ = nullptr;
  take_part(0);
  for (std::thread& helper : helpers_) helper.join();
}

void Team::run(const Job& job) {
  job_ = &job;
  take_part(0);
}

bool Team::take_part(int core) {
  together_.arrive_and_wait();
  if (job_ == nullptr) return false;
  (*job_)(core);
  together_.arrive_and_wait();
  return true;
}

std::vector<Team::Best> Team::time(const std::vector<Job>& jobs) {
  CoreWatch core_watch;
  core_watch.set_scope(CoreWatch::Scope::all_threads);
  constexpr int enough = 3;
  std::vector<int> clean(jobs.size());
  std::vector<Best> best(jobs.size(), {HUGE_VAL, false});
  for (const Stopwatch whole; std::ranges::min(clean) < enough;) {
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      core_watch.begin();
      const Stopwatch watch;
      run(jobs[index]);
      const double seconds = watch.seconds();
      const CoreUse use = core_watch.end();
      if (!use.was_suspended && !was_held_up(use, seconds, cores_)) clean[index] += 1;
      // A disturbed run is never too fast.
      best[index] = {std::min(best[index].seconds, seconds), clean[index] > 0};
    }
    if (whole.seconds() > 1) break;
  }
  return best;
}

}  // namespace assay::host
