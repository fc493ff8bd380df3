#include "engine/sweep/scheduler.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <shared_mutex>
#include <thread>

namespace assay::host {

void run_in_lanes(std::size_t lanes, const std::function<std::vector<Case>()>& next,
                  const std::function<bool(const Case&)>& runs_alone,
                  const std::function<void(std::size_t, const Case&)>& run) {
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  const auto attempt = [&](const auto& step) {
    try {
      if (!has_failed) step();
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };

  std::shared_mutex machine;
  std::mutex queue;  // Without it, a case that needs the whole machine could wait for ever.
  const auto run_case = [&](std::size_t lane, const Case& current) {
    std::unique_lock alone(machine, std::defer_lock);
    std::shared_lock together(machine, std::defer_lock);
    {
      const std::scoped_lock in_turn(queue);
      runs_alone(current) ? alone.lock() : together.lock();
    }
    attempt([&] { run(lane, current); });
  };

  std::mutex asking;
  std::condition_variable group_ended;
  std::size_t busy = 0;
  const auto work = [&](std::size_t lane) {
    for (std::unique_lock lock(asking);;) {
      std::vector<Case> group;
      attempt([&] { group = next(); });
      if (group.empty() && busy == 0) return;
      if (group.empty()) {
        group_ended.wait(lock);
        continue;
      }
      ++busy;
      lock.unlock();
      for (const Case& current : group) run_case(lane, current);
      lock.lock();
      --busy;
      group_ended.notify_all();
    }
  };
  {
    std::vector<std::jthread> threads;
    for (std::size_t lane = 1; lane < lanes; ++lane) threads.emplace_back(work, lane);
    work(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace assay::host
