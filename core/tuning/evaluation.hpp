#pragma once

#include "engine/record/tabulate.hpp"
#include "tuning/strategies/space.hpp"

namespace assay::host {

// One configuration that has been tried, or a variant that is run once.
struct Evaluation {
  Case current;
  Point point;
  double score = not_a_number;  // The objective, as the search saw it.
  double search_s = 0;          // How long that had been going on.
  std::int64_t playoff = 0;     // How many candidates had a score at its latest play-off.
  bool is_best = false;

  // The rest are from its latest row, which may be a play-off's.
  Status status = Status::skipped;
  double value = not_a_number;  // The objective.
  double drift = 0;             // The share by which its time may differ in another run.
  double samples_needed = 0;    // For the experiment's precision, as far as can be told.

  bool is_ok() const { return status == Status::ok; }
  void note(const Row& row, const Experiment& experiment);
  void note(const Outcome& outcome, const Experiment& experiment);
  void add_columns(Record& record) const;
};

}  // namespace assay::host
