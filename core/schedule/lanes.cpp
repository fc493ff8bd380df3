#include "schedule/lanes.hpp"

#include "schedule/shards.hpp"

#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <thread>

namespace assay::host {

void run_in_lanes(const std::vector<Case>& cases, std::size_t lanes,
                  const std::function<bool(const Case&)>& runs_alone,
                  const std::function<void(std::size_t, const Case&)>& run) {
  const std::vector<std::span<const Case>> groups = groups_of(cases);
  std::atomic<std::size_t> next_group = 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  std::shared_mutex machine;
  std::mutex queue;  // Without it, a case that needs the whole machine could wait for ever.

  const auto run_case = [&](std::size_t lane, const Case& current) {
    std::unique_lock alone(machine, std::defer_lock);
    std::shared_lock together(machine, std::defer_lock);
    {
      const std::scoped_lock in_turn(queue);
      runs_alone(current) ? alone.lock() : together.lock();
    }
    try {
      if (!has_failed) run(lane, current);
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };
  const auto work = [&](std::size_t lane) {
    for (std::size_t group = 0; !has_failed && (group = next_group++) < groups.size();) {
      for (const Case& current : groups[group]) run_case(lane, current);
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
