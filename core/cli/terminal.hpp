#pragma once

#include "engine/context.hpp"
#include "views/case_labels.hpp"

#include <assay/support/stopwatch.hpp>

#include <set>

namespace assay::host {

// Results go to stdout; main checks once that they arrived.
void print(const std::string& text);
void print_line(const std::string& text);

// Not even a closed stderr stops this.
void notice(const std::string& text);

// Shows a sweep's progress on stderr. On a terminal that is one line that is rewritten, and a
// lasting line for each fault. Anywhere else, it is a plain line for each case. In a search, only
// the cases that improve on the best get a lasting line.
class Terminal final : public Observer {
 public:
  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() override { clear(); }

  Context context() { return {this, interrupts_.get_token(), {}}; }

  void catch_interrupts() { stop_on_interrupts(interrupts_); }

  void notice(const std::string& text) override;  // Each text once.
  void sweep_began(const PluginInfo& plugin, std::span<const Case> cases,
                   const Table& machines) override;
  void search_began(const PluginInfo& plugin, std::span<const Case> examples,
                    std::size_t most) override;
  void search_improved(const Case& current, const std::string& value) override;
  void case_runs(const Case& current, const Position& at) override;
  void case_ended(const Case& current, const Outcome& outcome) override;

  void clear();

 private:
  // Variants differ in speed by orders of magnitude, so each has its own estimate.
  struct Pace {
    double planned = 0;
    double done = 0;
    double spent_s = 0;
  };

  std::string counter() const;
  std::string time_left() const;

  std::stop_source interrupts_;
  std::optional<CaseLabels> labels_;
  std::size_t total_ = 0;
  std::size_t done_ = 0;
  bool terminal_;
  bool is_search_ = false;
  bool drawn_ = false;
  std::map<std::string, Pace> paces_;
  std::set<std::string> notices_;
  Stopwatch since_finish_;
  Stopwatch since_draw_;
};

}  // namespace assay::host
