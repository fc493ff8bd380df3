#pragma once

#include "protocol/case.hpp"
#include "protocol/outcome.hpp"

#include <cstddef>

namespace assay::host {

class StoppingRule {
 public:
  // No interval is narrower than the clock's step, so one that is within it is precise enough.
  explicit StoppingRule(Measure measure, double resolution_s = 0)
      : measure_(std::move(measure)), resolution_s_(resolution_s) {}

  // Asked after each sample, with the times of those that count and the number of the others.
  StopReason reason_to_stop(const std::vector<double>& times_s, double elapsed_s,
                            std::size_t disturbed = 0);

 private:
  bool gives_up(std::int64_t clean, std::int64_t disturbed, double elapsed_s) const;

  Measure measure_;
  double resolution_s_;
  std::size_t next_look_ = 0;
};

}  // namespace assay::host
