#include "worker/conditions/spin_limit.hpp"

#include "worker/conditions/threads.hpp"

#include <condition_variable>
#include <future>

namespace assay::host {

void SpinLimit::turn(bool on) {
  if (on == is_on() || !is_available()) return;
  if (!on) {
    leader_ = {};  // Its team ends with it.
    return;
  }
  std::promise<void> has_team;
  const std::future<void> ready = has_team.get_future();
  leader_ = std::jthread(
      [parallel = parallel_, has_team = std::move(has_team)](const std::stop_token& stop) mutable {
        parallel([](void*) {}, nullptr, cores_at_start() + 1, 0);
        has_team.set_value();
        std::mutex unshared;
        std::unique_lock lock(unshared);
        std::condition_variable_any().wait(lock, stop, [] { return false; });
      });
  ready.wait();
}

}  // namespace assay::host
