#include "protocol/stopping_rule.hpp"

#include "common/statistics.hpp"

namespace assay::host {

StopReason StoppingRule::reason_to_stop(const std::vector<double>& times_s, double elapsed_s,
                                        std::size_t disturbed) {
  const std::size_t count = times_s.size();
  if (std::cmp_less(count, measure_.min_samples)) {
    return gives_up(std::ssize(times_s), static_cast<std::int64_t>(disturbed), elapsed_s)
               ? StopReason::disturbed
               : StopReason::none;
  }
  const bool full = std::cmp_greater_equal(count, measure_.max_samples);
  const bool spent = elapsed_s >= measure_.budget_s;
  if (measure_.precision > 0 && (count >= next_look_ || full || spent)) {
    next_look_ = count + count / 4;  // Each look sorts, so they come at growing intervals.
    const Summary summary = summarize(times_s);
    const double reach = std::max(measure_.precision * summary.median, resolution_s_);
    if (summary.median - summary.ci_low <= reach && summary.ci_high - summary.median <= reach)
      return StopReason::precision;
  }
  if (full) return StopReason::max_samples;
  return spent ? StopReason::budget : StopReason::none;
}

bool StoppingRule::gives_up(std::int64_t clean, std::int64_t disturbed, double elapsed_s) const {
  const std::int64_t needed = measure_.min_samples;
  if (clean + disturbed < needed) return false;
  if (elapsed_s > measure_.timeout_s / 4) return true;  // A bound is worth more than a timeout.
  if (disturbed <= needed) return false;
  // A large budget beside a few samples is meant never to be spent.
  constexpr double patience_s = 10;
  if (disturbed > measure_.max_samples && elapsed_s > patience_s) return true;
  const double over_s = elapsed_s - measure_.budget_s;
  return over_s > 1 || (over_s >= 0 && disturbed / 10 >= needed);
}

}  // namespace assay::host
