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

}  // namespace assay::host
