#pragma once

#include "common/case.hpp"

#include <cstddef>
#include <vector>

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

// The largest k for which the k-th smallest and k-th largest of `count` samples enclose the median
// of any distribution with at least 95% probability. It is 0 below six samples.
std::size_t median_interval_rank(std::size_t count);

}  // namespace assay::host
