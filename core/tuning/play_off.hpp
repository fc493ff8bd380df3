#pragma once

#include "tuning/search.hpp"

namespace assay::host {

// The best of many noisy times is likely to have been lucky, and may have profited from the draws
// that candidates share. So the finalists are measured again, in rounds. Each round has a new
// worker, in which they take turns, each on draws that no run has seen.
class PlayOff {
 public:
  // Whether the search has results, and no winner that has stood against the best of them.
  static bool is_due(Search& search);

  // The searches must have ended, and be of one problem. The baseline, if it is not null, runs
  // with them. `number` differs for each play-off of a run.
  PlayOff(const Experiment& experiment, const std::vector<Search*>& searches, Evaluation* baseline,
          std::uint64_t number);

  std::vector<Case> next_round();  // None while one is running.
  // As for a CaseSource. The records come at the end, with the winners last.
  bool prepare(RunCase& request) const;
  std::vector<Record> settle(Record turn);
  bool is_over() const { return round_ == rounds_; }

 private:
  struct Player {
    Search* search;  // Null for the baseline.
    Evaluation* evaluation;
    Record record = {};

    bool has_failed() const { return record.outcome.status != Status::ok; }
  };

  void add_finalists(Search& search);
  void add_turn(Record& whole, const Outcome& turn) const;
  std::vector<Record> conclude();

  const Experiment& experiment_;
  std::uint64_t number_;
  std::int64_t rounds_;
  std::vector<Player> players_;
  std::int64_t round_ = 0;
  std::vector<std::size_t> order_;  // Of the players in the round that is running.
  std::size_t turn_ = 0;
};

}  // namespace assay::host
