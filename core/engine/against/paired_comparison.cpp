#include "engine/against/paired_comparison.hpp"

#include <cmath>

namespace assay::host {

namespace {

double median_of_numbers(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return summarize(std::move(values)).median;
}

}  // namespace

void PairedComparison::add(Record round) {
  const std::vector<double>& our_s = round.outcome.measurement.times_s;
  const std::vector<double>& their_s = round.against->times_s;
  std::vector<double> ratios;
  for (std::size_t pair = 0; pair < our_s.size(); ++pair)
    if (!std::isnan(their_s[pair])) ratios.push_back(our_s[pair] / their_s[pair]);
  append(pair_ratios_, ratios);
  if (record_) {
    add_samples(record_->outcome.measurement, round.outcome.measurement);
    append(record_->against->times_s, their_s);
  } else {
    record_ = std::move(round);
  }
  record_->against->rounds.resize(record_->against->times_s.size(), std::ssize(round_ratios_));
  round_ratios_.push_back(summarize(std::move(ratios)).median);
}

void PairedComparison::add_disturbed(Record round) {
  disturbed_rounds_ += 1;
  if (!disturbed_ || !round.outcome.measurement.is_upper_bound) disturbed_ = std::move(round);
}

bool PairedComparison::has_enough() const {
  constexpr std::size_t most_wasted = 3;
  return is_decisive() || disturbed_rounds_ >= most_wasted + 2 * round_ratios_.size();
}

bool PairedComparison::is_decisive() const {
  constexpr std::size_t fewest_for_same = 2;
  constexpr std::size_t fewest_for_change = 6;  // With fewer, they have no 95% interval.
  constexpr std::size_t usual_most = 15;
  constexpr std::size_t most = 40;
  const std::size_t count = round_ratios_.size();
  if (count < fewest_for_same) return false;
  const Summary now = ratio();
  const Verdict verdict = judge(now, threshold_);
  if (verdict == Verdict::same || count >= most) return true;
  if (count >= fewest_for_change && is_clear(now, threshold_)) return true;
  const bool is_suspect = verdict == Verdict::undecided && now.median > 1 + threshold_ / 2;
  return count >= usual_most && !is_suspect;
}

// The interval covers that of the pairs, and that of the rounds or, if they are too few, all of
// them.
Summary PairedComparison::ratio() const {
  Summary ratio = summarize(round_ratios_);
  if (std::isnan(ratio.ci_low)) {
    ratio.ci_low = ratio.min;
    ratio.ci_high = std::ranges::max(round_ratios_);
  }
  const Summary pairs = summarize(pair_ratios_);
  ratio.ci_low = std::min(pairs.ci_low, ratio.ci_low);  // In this order, a NaN stays.
  ratio.ci_high = std::max(pairs.ci_high, ratio.ci_high);
  // Samples that all read the same tick say nothing of what lies between ticks.
  const double resolution_s = record_->outcome.measurement.resolution_s;
  const auto tick_of = [&](const std::vector<double>& times_s) {
    const double median_s = median_of_numbers(times_s);
    return widened({.median = median_s, .ci_low = median_s, .ci_high = median_s}, resolution_s);
  };
  const Summary ticks = ratio_of_medians(tick_of(record_->outcome.measurement.times_s),
                                         tick_of(record_->against->times_s));
  ratio.ci_low = std::min(ratio.ci_low, ratio.median * ticks.ci_low / ticks.median);
  ratio.ci_high = std::max(ratio.ci_high, ratio.median * ticks.ci_high / ticks.median);
  return ratio;
}

Record PairedComparison::take() {
  const bool is_decided = is_decisive();
  Record& record = record_ ? *record_ : *disturbed_;
  Comparison& against = *record.against;
  if (record_) against.median_s = median_of_numbers(against.times_s);
  if (is_decided) against.ratio = ratio();
  against.verdict = judge(against.ratio, threshold_);
  if (!is_decided) record.outcome.add_remark("too many rounds were disturbed for a verdict");
  return std::move(record);
}

}  // namespace assay::host
