#pragma once

#include "views/case_labels.hpp"

#include <assay/support/stopwatch.hpp>

#include <map>
#include <string>
#include <vector>

namespace assay::host {

// On a terminal, one line that is rewritten, and a lasting line for each fault.
// Anywhere else, a plain line for each case. All of it goes to stderr.
class ProgressDisplay {
 public:
  ProgressDisplay(const PluginInfo& plugin, const std::vector<Case>& cases);
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay() { clear(); }

  void tick(const Case& current, const std::string& stage);
  void finish(const Case& current, const Outcome& outcome);
  // A lasting line, the first time that this text is given.
  void warn(const std::string& text);

 private:
  // Variants differ in speed by orders of magnitude, so each has its own estimate.
  struct Pace {
    double planned = 0;
    double done = 0;
    double spent_s = 0;
  };

  std::string counter() const;
  std::string time_left() const;
  void clear();

  CaseLabels labels_;
  std::size_t total_;
  std::size_t done_ = 0;
  bool terminal_;
  bool drawn_ = false;
  std::map<std::string, Pace> paces_;
  Names warnings_;
  Stopwatch since_finish_;
  Stopwatch since_draw_;
};

}  // namespace assay::host
