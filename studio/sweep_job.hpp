#pragma once

#include "engine/plan/plan.hpp"
#include "json.hpp"
#include "views/case_labels.hpp"

#include <assay/support/stopwatch.hpp>

#include <condition_variable>
#include <thread>

namespace assay::host {

// The studio's one experiment at a time. It belongs to no tab, so it goes on when they close.
class SweepJob final : private Observer {
 public:
  explicit SweepJob(fs::path runner) : runner_(std::move(runner)) {}

  // Calls `make_way` first, in its own thread. Throws UsageError if one is running.
  void start(const RunOptions& options, const std::function<void(std::stop_token)>& make_way);
  void stop();
  void finish();  // Stops it, waits until its cases are saved, and starts no other.
  bool is_running();

  // Its status, with the table if that is later than the version `seen`. While it runs, this
  // `waits` some seconds for a later version.
  Json news(std::int64_t seen, bool waits);

 private:
  void run(const std::stop_token& stop, const RunOptions& options);
  void tell(const Json& changes);
  void tell_table(const Table& cases);
  void tell_table_if_due();

  void notice(const std::string& text) override;
  void sweep_began(const PluginInfo& plugin, std::span<const Case> cases,
                   const Table& machines) override;
  void search_began(const PluginInfo& plugin, std::span<const Case> examples,
                    std::size_t most) override;
  void file_began(const fs::path& path, const ResultBuilder& stored) override;
  void case_runs(const Case& current, const Position& at) override;
  void case_ended(const Case& current, const Outcome& outcome) override;

  fs::path runner_;

  // Only for the sweep's own calls.
  struct Watched {
    const ResultBuilder* stored = nullptr;
    std::unique_ptr<CaseLabels> labels;
    Names columns;  // That the page gets, beside the metrics.
    Names notices;
    std::int64_t number = -1;  // Of the case that runs.
    bool resumes = false;
    bool is_stale = false;
    Stopwatch since_table;
    double table_s = 0;
  } watched_;

  std::mutex mutex_;  // For all that follows.
  std::condition_variable changed_;
  Json status_{{"state", "idle"}};
  Json table_ = Json::array();
  std::int64_t version_ = 1;
  std::int64_t table_version_ = 1;
  bool is_finished_ = false;
  std::jthread thread_;
};

}  // namespace assay::host
