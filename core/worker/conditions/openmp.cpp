#include "worker/conditions/openmp.hpp"

#include "worker/conditions/threads.hpp"

#include <dlfcn.h>

#include <atomic>
#include <condition_variable>
#include <future>
#include <map>

namespace assay::host {

Parallel* find_openmp(const Names& paths) {
  static std::map<Names, void*> known;  // Libraries are never unloaded.
  const auto [entry, is_new] = known.try_emplace(paths);
  void*& found = entry->second;
  for (const std::string& path : is_new ? paths : Names{}) {
    void* library = dlopen(fs::absolute(path).c_str(), RTLD_NOW | RTLD_NOLOAD);
    if (library == nullptr) continue;
    // GCC's name, which LLVM's and Intel's runtimes have too.
    if (void* symbol = dlsym(library, "GOMP_parallel")) found = symbol;
    dlclose(library);
  }
  return reinterpret_cast<Parallel*>(found);
}

bool is_openmp_team(Parallel* parallel, const std::vector<pid_t>& others) {
  if (parallel == nullptr || others.empty()) return false;
  struct Roll {
    const std::vector<pid_t>* expected;
    std::atomic<std::size_t> present;
  } roll{&others, 0};
  const auto answer = [](void* data) {
    Roll& roll = *static_cast<Roll*>(data);
    if (contains(*roll.expected, this_thread_id())) roll.present += 1;
  };
  parallel(answer, &roll, others.size() + 1, 0);
  if (roll.present == others.size()) return true;
  wait_for_other_threads();  // Those that were just woken.
  return false;
}

Unbound::Unbound()
    : was_bound_(sched_getaffinity(0, sizeof place_, &place_) == 0 &&
                 CPU_COUNT(&place_) < cores_at_start()) {
  if (was_bound_) unbind_this_thread();
}

void Unbound::bind() {
  if (was_bound_) sched_setaffinity(0, sizeof place_, &place_);
}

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
