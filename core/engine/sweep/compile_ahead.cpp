#include "engine/sweep/compile_ahead.hpp"

namespace assay::host {

CompileAhead::CompileAhead(const Context& context, std::size_t width, double timeout_s)
    : callers_stop_(context.stop),
      context_{context.observer, stop_.get_token(), context.runner},
      width_(width),
      timeout_s_(timeout_s) {}

bool CompileAhead::has(const KernelJob& job) {
  const std::scoped_lock lock(mutex_);
  return failures_.contains(job);
}

void CompileAhead::expect(const std::vector<KernelJob>& jobs) {
  const std::scoped_lock lock(mutex_);
  expected_.clear();
  for (const KernelJob& job : jobs)
    if (!failures_.contains(job) && !contains(expected_, job)) expected_.push_back(job);
  wake();
}

Compiled CompileAhead::await(const KernelJob& job, const Tick& tick) {
  std::unique_lock lock(mutex_);
  const auto [entry, is_new] = failures_.try_emplace(job);
  std::optional<std::string>& failure = entry->second;
  if (is_new) awaited_.push_back(job);
  std::erase(expected_, job);
  wake();
  wait(
      lock, [&] { return failure.has_value(); }, tick);
  return {job, failure.value_or("")};
}

void CompileAhead::fall_silent(const Tick& tick) {
  std::unique_lock lock(mutex_);
  expected_.clear();
  wait(
      lock, [&] { return running_ == 0; }, tick);
}

// One thread more than the width, so that what is awaited need not queue behind guesses.
void CompileAhead::wake() {
  const std::size_t jobs = running_ + awaited_.size() + expected_.size();
  while (threads_.size() < std::min(jobs, width_ + 1)) threads_.emplace_back([this] { work(); });
  changed_.notify_all();
}

void CompileAhead::work() try {
  WorkerClient worker(context_);
  std::unique_lock lock(mutex_);
  const auto has_work = [&] {
    return !awaited_.empty() || (!expected_.empty() && running_ < width_);
  };
  while (changed_.wait(lock, context_.stop, has_work)) {
    std::deque<KernelJob>& queue = awaited_.empty() ? expected_ : awaited_;
    const KernelJob job = std::move(queue.front());
    queue.pop_front();
    std::optional<std::string>& failure = failures_[job];
    ++running_;
    lock.unlock();
    std::string reason = worker.compile(job, timeout_s_);
    lock.lock();
    --running_;
    failure = std::move(reason);
    changed_.notify_all();
  }
} catch (const Stopped&) {
  return;  // Nobody waits any longer.
}

void CompileAhead::wait(std::unique_lock<std::mutex>& lock, const std::function<bool()>& is_over,
                        const Tick& tick) {
  while (!changed_.wait_for(lock, std::chrono::milliseconds(50), is_over)) {
    if (callers_stop_.stop_requested()) throw Stopped();
    lock.unlock();
    tick();
    lock.lock();
  }
}

}  // namespace assay::host
