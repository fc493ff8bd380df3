#pragma once

#include "engine/workers/client.hpp"

#include <condition_variable>
#include <deque>
#include <thread>

namespace assay::host {

// Fills the cache of kernels from workers of its own, on the cores that the cases leave idle.
// Any thread may call it. A call that waits ticks meanwhile, and may throw Stopped.
class CompileAhead {
 public:
  using Tick = std::function<void()>;

  CompileAhead(const Context& context, std::size_t width, double timeout_s);
  CompileAhead(const CompileAhead&) = delete;
  CompileAhead& operator=(const CompileAhead&) = delete;
  ~CompileAhead() { stop_.request_stop(); }

  std::size_t width() const { return width_; }  // How many it compiles at once.
  bool has(const KernelJob& job);

  // These replace those that were expected and have not begun.
  void expect(const std::vector<KernelJob>& jobs);
  Compiled await(const KernelJob& job, const Tick& tick);
  // Until something is expected or awaited again.
  void fall_silent(const Tick& tick);

 private:
  void wake();
  void work();
  void wait(std::unique_lock<std::mutex>& lock, const std::function<bool()>& is_over,
            const Tick& tick);

  std::stop_token callers_stop_;
  std::stop_source stop_;
  Context context_;
  std::size_t width_;
  double timeout_s_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<KernelJob> awaited_;
  std::deque<KernelJob> expected_;
  std::map<KernelJob, std::optional<std::string>> failures_;  // Of all that have begun.
  std::size_t running_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace assay::host
