#include "common/statistics.hpp"

#include "common/units.hpp"
#include "compare/verdict.hpp"
#include "protocol/stopping_rule.hpp"
#include "support/catch.hpp"

#include <assay/support/random.hpp>

#include <cmath>
#include <numbers>

using namespace assay::host;

TEST_CASE("the interval's ranks are those of the sign test", "[core]") {
  const auto [count, rank] = GENERATE(table<std::size_t, std::size_t>({{0, 0},
                                                                       {1, 0},
                                                                       {5, 0},
                                                                       {6, 1},
                                                                       {8, 1},
                                                                       {9, 2},
                                                                       {20, 6},
                                                                       {100, 40},
                                                                       {1000, 469},
                                                                       {10000, 4902}}));
  CHECK(median_interval_rank(count) == rank);
}

TEST_CASE("a summary has the textbook values", "[core]") {
  const Summary summary = summarize({9, 2, 4, 4, 5, 5, 7, 4});
  CHECK(summary.median == 4.5);
  CHECK(summary.mean == 5);
  CHECK(summary.stddev == Approx(std::sqrt(32.0 / 7)));
  CHECK(summary.min == 2);
  CHECK(summary.ci_low == 2);
  CHECK(summary.ci_high == 9);
  CHECK(std::isnan(summarize({1, 2, 3, 4, 5}).ci_low));
  CHECK(std::isnan(summarize({1}).stddev));
  CHECK(std::isnan(summarize({}).median));
}

TEST_CASE("the interval covers the median of a skewed distribution 95 times in 100", "[core]") {
  assay::Random random(1);
  int covered = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    std::vector<double> samples(30);
    for (double& sample : samples) sample = -std::log(1 - random.uniform());
    const Summary summary = summarize(samples);
    covered += summary.ci_low <= std::numbers::ln2 && std::numbers::ln2 <= summary.ci_high ? 1 : 0;
  }
  CHECK(covered / 4000.0 == Approx(0.957).margin(0.01));  // The exact coverage for 30 samples.
}

TEST_CASE("a ratio's interval covers the true ratio at least 95 times in 100", "[core]") {
  assay::Random random(2);
  const auto skewed = [&] { return 1 - 0.2 * std::log(1 - random.uniform()); };
  const auto spiky = [&] { return (random.below(5) == 0 ? 5 : 1) + 0.1 * random.uniform(); };
  const bool has_spikes = GENERATE(false, true);
  const auto [new_count, old_count] =
      GENERATE(table<std::size_t, std::size_t>({{6, 6}, {8, 100}, {17, 17}, {100, 100}}));
  const auto measure = [&](std::size_t count, double factor) {
    std::vector<double> samples(count);
    for (double& sample : samples) sample = factor * (has_spikes ? spiky() : skewed());
    return summarize(samples);
  };
  constexpr int trials = 2000;
  int covered = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const Summary numerator = measure(new_count, 1.3);
    const Summary ratio = ratio_of_medians(numerator, measure(old_count, 1));
    covered += ratio.ci_low <= 1.3 && 1.3 <= ratio.ci_high ? 1 : 0;
  }
  CAPTURE(has_spikes, new_count, old_count);
  CHECK(covered >= 0.94 * trials);                         // Two standard errors below 95%.
  if (new_count == 100) CHECK(covered <= 0.985 * trials);  // Nor is it needlessly wide.
}

TEST_CASE("a ratio needs two times, and its interval six samples of each", "[core]") {
  const Summary six = summarize({1, 2, 2, 2, 2, 4});
  CHECK(ratio_of_medians(six, six).ci_high == Approx(std::pow(2, std::numbers::sqrt2)));
  CHECK(ratio_of_medians(summarize({6}), six).median == 3);
  CHECK(std::isnan(ratio_of_medians(summarize({6}), six).ci_low));
  CHECK(std::isnan(ratio_of_medians(six, summarize({})).median));
  CHECK(std::isnan(ratio_of_medians(six, summarize({0})).median));
}

TEST_CASE("sampling stops for the right reason", "[core]") {
  // Samples alternate between 1 and 1 + spread, and take a second each.
  const auto sample = [](const Measure& measure, double spread) {
    StoppingRule rule(measure);
    std::vector<double> times;
    for (;;) {
      times.push_back(times.size() % 2 == 0 ? 1 : 1 + spread);
      const StopReason reason = rule.reason_to_stop(times, static_cast<double>(times.size()));
      if (reason != StopReason::none)
        return fmt::format("{} {}", stop_reason_name(reason), times.size());
    }
  };
  CHECK(sample({.budget_s = 100}, 0.001) == "precision 6");
  CHECK(sample({.min_samples = 1, .budget_s = 100}, 0) == "precision 6");
  const std::vector<double> ticks{1, 1, 1, 2, 2, 2};
  CHECK(StoppingRule({}, 0.4).reason_to_stop(ticks, 0) == StopReason::none);
  CHECK(StoppingRule({}, 0.5).reason_to_stop(ticks, 0) == StopReason::precision);
  CHECK(StoppingRule({.precision = 0}, 0.5).reason_to_stop(ticks, 0) == StopReason::none);
  CHECK(sample({.budget_s = 100}, 0.5) == "budget 100");
  CHECK(sample({.min_samples = 9, .budget_s = 2}, 0.5) == "budget 9");
  CHECK(sample({.max_samples = 20, .budget_s = 100}, 0.5) == "max_samples 20");
  CHECK(sample({.max_samples = 20, .precision = 0, .budget_s = 100}, 0) == "max_samples 20");
}

TEST_CASE("quantities get three digits and a fitting unit", "[core]") {
  CHECK(format_time(0.001234) == "1.23 ms");
  CHECK(format_time(0.0009996) == "1.00 ms");
  CHECK(format_time(25e-9) == "25.0 ns");
  CHECK(format_time(1234) == "1234 s");
  CHECK(format_interval(0.00095, 0.00105) == "0.95–1.05 ms");
  CHECK(format_rate(3.03e12, "B") == "3.03 TB/s");
  CHECK(format_duration(125) == "2 min 05 s");
  CHECK(format_time(not_a_number).empty());
}

TEST_CASE("a verdict needs a change that is both significant and past the threshold", "[core]") {
  const auto ratio = [](double low, double median, double high) {
    return Summary{.median = median, .ci_low = low, .ci_high = high};
  };
  CHECK(judge(ratio(1.01, 1.06, 1.2), 0.05) == Verdict::slower);
  CHECK(judge(ratio(0.99, 1.3, 1.5), 0.05) == Verdict::undecided);
  CHECK(judge(ratio(1.03, 1.04, 1.06), 0.05) == Verdict::undecided);
  CHECK(judge(ratio(1.02, 1.03, 1.04), 0.05) == Verdict::same);
  CHECK(judge(ratio(0.8, 0.9, 0.99), 0.05) == Verdict::faster);
  CHECK(judge(summarize({2, 2, 2}), 0.05) == Verdict::undecided);
  CHECK(is_clear(ratio(1.06, 1.1, 1.2), 0.05));
  CHECK(is_clear(ratio(0.5, 1, 1.05), 0.05));
  CHECK_FALSE(is_clear(ratio(1.01, 1.06, 1.2), 0.05));
}
