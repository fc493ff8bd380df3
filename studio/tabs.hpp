// The browser's tabs, each of which has one job at a time.
#pragma once

#include "workbench.hpp"

#include <assay/support/stopwatch.hpp>

#include <mutex>

namespace assay::host {

class Tab {
 public:
  // Holds the tab for one request.
  struct Job {
    std::unique_lock<std::mutex> lock;
    std::stop_token stop;
    std::optional<Workbench>& bench;
  };

  // Stops the job in flight, and waits for its end. The page numbers its requests, since they may
  // overtake each other; all but the latest throw Stopped.
  Job begin(std::int64_t number);
  // Likewise, for a job that the page has not asked for.
  Job take_over();

 private:
  std::mutex mutex_;
  std::int64_t latest_ = 0;
  std::stop_source stop_;

  std::mutex job_mutex_;  // For what follows.
  std::optional<Workbench> bench_;
};

class Tabs {
 public:
  // A tab that has not been heard of, or has been closed, is new.
  std::shared_ptr<Tab> find(const std::string& name);
  void note_alive(const std::string& name);
  void close(const std::string& name);
  void close_if_silent(double seconds);
  // Stops their jobs, and ends their workers.
  void rest(const std::stop_token& stop);

 private:
  struct Entry {
    std::shared_ptr<Tab> tab = std::make_shared<Tab>();
    Stopwatch since_heard;
  };

  Names by_silence(double least_s);

  std::mutex mutex_;
  std::map<std::string, Entry> tabs_;
};

}  // namespace assay::host
