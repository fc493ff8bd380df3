#include "worker/stopping_rule.hpp"

#include "common/statistics.hpp"

#include <utility>

namespace assay::host {

const char* StoppingRule::reason_to_stop(const std::vector<double>& times_s, double elapsed_s) {
  const std::size_t count = times_s.size();
  if (std::cmp_less(count, measure_.min_samples)) return nullptr;
  const bool full = std::cmp_greater_equal(count, measure_.max_samples);
  const bool spent = elapsed_s >= measure_.budget_s;
  if (measure_.precision > 0 && (count >= next_look_ || full || spent)) {
    next_look_ = count + count / 4;  // Each look sorts, so they come at growing intervals.
    const Summary summary = summarize(times_s);
    const double reach = measure_.precision * summary.median;
    if (summary.median - summary.ci_low <= reach && summary.ci_high - summary.median <= reach) {
      return "precision";
    }
  }
  if (full) return "max_samples";
  return spent ? "budget" : nullptr;
}

}  // namespace assay::host
