#include "tabs.hpp"

namespace assay::host {

Tab::Job Tab::begin(std::int64_t number) {
  const std::stop_source own;
  {
    const std::scoped_lock lock(mutex_);
    if (number < latest_) throw Stopped();
    latest_ = number;
    std::exchange(stop_, own).request_stop();
  }
  std::unique_lock lock(job_mutex_);
  if (own.stop_requested()) throw Stopped();
  return {std::move(lock), own.get_token(), bench_};
}

Tab::Job Tab::take_over() {
  {
    const std::scoped_lock lock(mutex_);
    stop_.request_stop();
  }
  return {std::unique_lock(job_mutex_), {}, bench_};
}

std::shared_ptr<Tab> Tabs::find(const std::string& name) {
  constexpr std::size_t most_tabs = 8;  // Each may hold two workers.
  std::shared_ptr<Tab> tab;
  {
    const std::scoped_lock lock(mutex_);
    Entry& entry = tabs_[name];
    entry.since_heard.restart();
    tab = entry.tab;
  }
  if (const Names all = by_silence(0); all.size() > most_tabs) close(all.back());
  return tab;
}

void Tabs::note_alive(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  if (tabs_.contains(name)) tabs_[name].since_heard.restart();
}

void Tabs::close(const std::string& name) {
  std::unique_lock lock(mutex_);
  const auto closed = tabs_.extract(name);
  lock.unlock();
  if (closed) closed.mapped().tab->take_over().bench.reset();
}

void Tabs::close_if_silent(double seconds) {
  for (const std::string& name : by_silence(seconds)) close(name);
}

void Tabs::rest(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto all = tabs_;
  lock.unlock();
  for (const auto& [name, entry] : all)
    if (const Tab::Job job = entry.tab->take_over(); job.bench) job.bench->rest(stop);
}

// Those that have been silent for so long, with the most silent last.
Names Tabs::by_silence(double least_s) {
  const std::scoped_lock lock(mutex_);
  std::multimap<double, std::string> silent;
  for (const auto& [name, entry] : tabs_) silent.emplace(entry.since_heard.seconds(), name);
  Names names;
  for (const auto& [seconds, name] : silent)
    if (seconds >= least_s) names.push_back(name);
  return names;
}

}  // namespace assay::host
