#pragma once

#include "common/case.hpp"

#include <cstddef>
#include <vector>

namespace assay::host {

class StoppingRule {
 public:
  explicit StoppingRule(const Measure& measure) : measure_(measure) {}

  // Asked after each sample: "precision", "budget", "max_samples", or null to go on.
  const char* reason_to_stop(const std::vector<double>& times_s, double elapsed_s);

 private:
  Measure measure_;
  std::size_t next_look_ = 0;
};

}  // namespace assay::host
