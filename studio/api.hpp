// What the page can ask for. None of this knows of HTTP.
#pragma once

#include "sweep_job.hpp"
#include "tabs.hpp"

namespace assay::host {

struct StudioOptions {
  fs::path runner;
  std::string program;  // As the user calls it.
  std::string subject;  // A plugin, its file, an experiment's file, or nothing.
  Names plugin_dirs;
  int gpu = 0;
};

// The tab has no plugin open, as after a long silence. The page opens it again.
struct NotOpen : std::exception {};

// Any thread may call. A call throws UsageError for what the user can mend, and Stopped if a later
// one has taken its place.
class Api {
 public:
  // Throws UsageError if the subject is not there.
  Api(StudioOptions options, Observer& observer);

  Json call(const std::string& name, const Json& asked);
  std::string frame(const Json& asked);

  // For a browser that has gone without a word. An open page calls at least once a minute.
  void close_silent_tabs() { tabs_.close_if_silent(180); }
  void shut_down();

  const Context& context() const { return context_; }

 private:
  Json start(const Json& asked);
  Json files(const Json& asked);
  Json open(const Json& asked);
  Json cancel(const Json& asked);
  Json close(const Json& asked);
  Json measure(const Json& asked);
  Json write(const Json& asked);
  Json describe_settings(const Json& asked);
  Json read_experiment(const Json& asked);
  Json run_experiment(const Json& asked);
  Json stop_experiment(const Json& asked);
  Json follow_experiment(const Json& asked);

  // Returns work(Tab::Job), as the tab's one job.
  template <class Work>
  auto on_tab(const Json& asked, Work work);
  // Likewise work(Workbench&, stop token), if the tab has a plugin open.
  template <class Work>
  auto on_bench(const Json& asked, Work work);
  void require_idle_machine();
  const GpuInfo& gpu();

  StudioOptions options_;
  std::stop_source shutting_down_;
  Context context_;
  fs::path shipped_;  // The folder of the experiments that come with the runner.
  std::once_flag gpu_is_known_;
  GpuInfo gpu_;
  std::timed_mutex measuring_;  // Two measurements would disturb each other.
  Tabs tabs_;
  SweepJob sweep_;
};

}  // namespace assay::host
