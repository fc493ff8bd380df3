#include "common/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace assay::host {

std::size_t median_interval_rank(std::size_t count) {
  // The number of samples below the median is Binomial(count, 1/2). Its terms are kept as
  // logarithms because the first of them underflows past 1074 samples.
  double log_term = -static_cast<double>(count) * std::numbers::ln2;
  double tail = std::exp(log_term);
  std::size_t rank = 0;
  while (tail <= 0.025) {
    log_term += std::log(static_cast<double>(count - rank) / static_cast<double>(rank + 1));
    tail += std::exp(log_term);
    ++rank;
  }
  return rank;
}

Summary summarize(std::vector<double> samples) {
  Summary summary;
  const std::size_t count = samples.size();
  if (count == 0) return summary;
  std::sort(samples.begin(), samples.end());
  summary.min = samples.front();
  summary.median = std::midpoint(samples[(count - 1) / 2], samples[count / 2]);
  summary.mean = std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(count);
  if (count > 1) {
    double squares = 0;
    for (const double sample : samples) squares += std::pow(sample - summary.mean, 2);
    summary.stddev = std::sqrt(squares / static_cast<double>(count - 1));
  }
  if (const std::size_t rank = median_interval_rank(count); rank > 0) {
    summary.ci_low = samples[rank - 1];
    summary.ci_high = samples[count - rank];
  }
  return summary;
}

Summary widened(Summary times, double resolution_s) {
  if (std::isnan(times.ci_low) || std::isnan(resolution_s)) return times;
  times.ci_low = std::clamp(times.median - resolution_s, 0.0, times.ci_low);
  times.ci_high = std::max(times.ci_high, times.median + resolution_s);
  return times;
}

Summary ratio_of_medians(const Summary& numerator, const Summary& denominator) {
  Summary ratio;
  if (!(numerator.median > 0 && denominator.median > 0)) return ratio;
  ratio.median = numerator.median / denominator.median;
  if (std::isnan(numerator.ci_low) || std::isnan(denominator.ci_low)) return ratio;
  // In logarithms the ratio is a difference, so the two medians' errors add in quadrature. Each
  // end takes the two half-intervals that push the ratio its way, which keeps their skew.
  const auto below = [](const Summary& times) { return std::log(times.median / times.ci_low); };
  const auto above = [](const Summary& times) { return std::log(times.ci_high / times.median); };
  ratio.ci_low = ratio.median / std::exp(std::hypot(below(numerator), above(denominator)));
  ratio.ci_high = ratio.median * std::exp(std::hypot(above(numerator), below(denominator)));
  return ratio;
}

// docs/comparing.md has the error rates that these figures give.
double estimate_drift(bool on_gpu, double median_s, double host_share, double load) {
  // Other programs share the caches and the memory, which the yardstick does not feel.
  const double fullness = std::fmin(1, 2 * std::fmax(load, 0));
  const double of_host = 0.12 + 0.38 * fullness * fullness;
  if (!on_gpu) return of_host;
  constexpr double of_timer_zero_s = 0.1e-6;
  return 0.02 + of_timer_zero_s / median_s + of_host * std::fmin(1, 2 * host_share);
}

}  // namespace assay::host
