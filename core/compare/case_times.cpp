// docs/comparing.md has the error rates that the figures here give.
#include "compare/case_times.hpp"

#include "common/reserved.hpp"

#include <cmath>
#include <unordered_map>

namespace assay::host {
namespace {

// A smaller factor between two runs' yardsticks is left to the drift.
constexpr double unlike = 1.2;

double value_at(Reals values, std::size_t rank) {
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

double median_of(const Reals& values) {
  return value_at(values, values.size() / 2);
}

// Between the quartiles, in logarithms.
double scatter_of(const Reals& values) {
  const std::size_t quarter = values.size() / 4;
  return std::log(value_at(values, values.size() - 1 - quarter) / value_at(values, quarter));
}

Reals taken_near(const CaseTimes& times, double yardstick_s) {
  constexpr double near = 1.1;
  Reals near_s;
  for (std::size_t sample = 0; sample < times.times_s.size(); ++sample) {
    const double factor = times.yardsticks_s[sample] / yardstick_s;
    if (factor <= near && factor >= 1 / near) near_s.push_back(times.times_s[sample]);
  }
  return near_s;
}

// From the samples around the yardstick at which both cases have most.
Summary ratio_on_like_cores(const CaseTimes& numerator, const CaseTimes& denominator) {
  Reals all_s = numerator.yardsticks_s;
  append(all_s, denominator.yardsticks_s);
  std::ranges::sort(all_s);
  Reals top_s;
  Reals bottom_s;
  for (std::size_t tenth = 0; tenth < 10; ++tenth) {
    const double yardstick_s = all_s[(2 * tenth + 1) * all_s.size() / 20];
    Reals ours_s = taken_near(numerator, yardstick_s);
    Reals theirs_s = taken_near(denominator, yardstick_s);
    if (std::min(ours_s.size(), theirs_s.size()) <= std::min(top_s.size(), bottom_s.size()))
      continue;
    top_s = std::move(ours_s);
    bottom_s = std::move(theirs_s);
  }
  return ratio_of_medians(widened(summarize(top_s), numerator.resolution_s),
                          widened(summarize(bottom_s), denominator.resolution_s));
}

// The power of the yardstick that the time may go with. Code with much to issue loses more than the
// yardstick does; a time that stands still while the yardstick scatters does not depend on it.
double sensitivity_of(const CaseTimes& times) {
  return std::fmin(1.5, 10 * scatter_of(times.times_s) / scatter_of(times.yardsticks_s));
}

}  // namespace

std::vector<CaseTimes> times_of_cases(const Results& results) {
  const Table& cases = results.cases;
  const auto& numbers = cases.get<Integers>("case");
  const auto& statuses = cases.get<Texts>("status");
  std::vector<CaseTimes> all(numbers.size());
  std::unordered_map<std::int64_t, CaseTimes*> times_of(numbers.size());
  for (std::size_t row = 0; row < numbers.size(); ++row)
    if (statuses[row] == "ok") times_of[numbers[row]] = &all[row];
  const auto& owners = results.samples.get<Integers>("case");
  const auto& times_s = results.samples.get<Reals>("time_s");
  const auto yardsticks_s = results.samples.get_or<Reals>("run_yardstick_s", not_a_number);
  for (std::size_t sample = 0; sample < owners.size(); ++sample) {
    const auto owner = times_of.find(owners[sample]);
    if (owner == times_of.end() || std::isnan(times_s[sample])) continue;
    owner->second->times_s.push_back(times_s[sample]);
    if (yardsticks_s[sample] > 0) owner->second->yardsticks_s.push_back(yardsticks_s[sample]);
  }

  const auto& variants = cases.get<Texts>("variant");
  const auto resolutions_s = cases.get_or<Reals>("run_resolution_s", not_a_number);
  const auto drifts = cases.get_or<Reals>("run_drift", not_a_number);
  const Integers bounds = upper_bounds(cases);
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    CaseTimes& times = all[row];
    constexpr double unrecorded_resolution_s = 50e-9;
    times.resolution_s =
        std::isnan(resolutions_s[row]) ? unrecorded_resolution_s : resolutions_s[row];
    times.summary = widened(summarize(times.times_s), times.resolution_s);
    constexpr double unrecorded_launch_s = 50e-6;
    const double median_s = times.summary.median;
    times.drift = std::isnan(drifts[row]) ? estimate_drift(is_cuda_variant(variants[row]), median_s,
                                                           unrecorded_launch_s / median_s, 0)
                                          : drifts[row];
    times.is_upper_bound = bounds[row] != 0;
    if (times.yardsticks_s.size() != times.times_s.size()) times.yardsticks_s = {};
  }
  return all;
}

TimeRatio compare_times(const CaseTimes& numerator, const CaseTimes& denominator) {
  if (numerator.is_upper_bound || denominator.is_upper_bound) return {};
  TimeRatio ratio{ratio_of_medians(numerator.summary, denominator.summary)};
  if (numerator.times_s == denominator.times_s) return ratio;  // One run, as in a copy of a file.
  if (!numerator.yardsticks_s.empty() && !denominator.yardsticks_s.empty()) {
    const double slowness = median_of(numerator.yardsticks_s) / median_of(denominator.yardsticks_s);
    ratio.had_unlike_cores = slowness > unlike || slowness < 1 / unlike;
    const Summary matched =
        ratio.had_unlike_cores ? ratio_on_like_cores(numerator, denominator) : Summary{};
    if (!std::isnan(matched.ci_low))
      ratio = {matched, true};
    else if (slowness > unlike)
      ratio.ci_low /= std::pow(slowness, sensitivity_of(numerator));
    else if (slowness < 1 / unlike)
      ratio.ci_high /= std::pow(slowness, sensitivity_of(denominator));
  }
  const double drift = 1 + std::max(numerator.drift, denominator.drift);
  ratio.ci_low /= drift;
  ratio.ci_high *= drift;
  return ratio;
}

}  // namespace assay::host
