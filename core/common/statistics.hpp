#pragma once

#include "common/value.hpp"

#include <cstddef>

namespace assay::host {

// NaN wherever there are too few samples.
struct Summary {
  double median = not_a_number;
  double mean = not_a_number;
  double stddev = not_a_number;
  double min = not_a_number;
  double ci_low = not_a_number;  // The median's 95% interval.
  double ci_high = not_a_number;
};

Summary summarize(std::vector<double> samples);

// With an interval that reaches at least one step of the clock each way.
Summary widened(Summary times, double resolution_s);

// One median over another, with a 95% interval, for two independent sets of positive samples.
Summary ratio_of_medians(const Summary& numerator, const Summary& denominator);

// By which share a case's median may differ in another run, beyond what its samples show. The host
// is at work for `host_share` of it, and other programs were using `load` of the cores, or NaN.
double estimate_drift(bool on_gpu, double median_s, double host_share, double load);

// The largest k for which the k-th smallest and k-th largest of `count` samples enclose the median
// of any distribution with at least 95% probability. It is 0 below six samples.
std::size_t median_interval_rank(std::size_t count);

}  // namespace assay::host
