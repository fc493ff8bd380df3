#pragma once

#include "engine/record/tabulate.hpp"

namespace assay::host {

// Builds a comparison from rounds, each in a new pair of workers. Where its memory lies and which
// core it settles on can make one process a tenth faster than its twin, however many samples they
// take, so it is the rounds that are the independent observations.
class PairedComparison {
 public:
  explicit PairedComparison(double threshold) : threshold_(threshold) {}

  // Both builds must have been `ok`.
  void add(Record round);
  // It counts only if no round is undisturbed, and then gives no ratio.
  void add_disturbed(Record round);
  bool has_enough() const;
  Record take();

 private:
  bool is_decisive() const;
  Summary ratio() const;

  double threshold_;
  std::optional<Record> record_;
  std::optional<Record> disturbed_;
  std::size_t disturbed_rounds_ = 0;
  std::vector<double> pair_ratios_;
  std::vector<double> round_ratios_;
};

}  // namespace assay::host
