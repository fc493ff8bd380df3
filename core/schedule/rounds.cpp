#include "schedule/rounds.hpp"

#include <algorithm>
#include <cmath>

namespace assay::host {

void Rounds::add(Record round) {
  const std::vector<double>& our_s = round.outcome.measurement.times_s;
  const std::vector<double>& their_s = round.against->times_s;
  std::vector<double> ratios;
  for (std::size_t pair = 0; pair < our_s.size(); ++pair) {
    if (!std::isnan(their_s[pair])) ratios.push_back(our_s[pair] / their_s[pair]);
  }
  append(pair_ratios_, ratios);
  if (record_) {
    record_->outcome.measurement.add_samples(round.outcome.measurement);
    append(record_->against->times_s, their_s);
  } else {
    record_ = std::move(round);
  }
  record_->against->rounds.resize(record_->against->times_s.size(), std::ssize(round_ratios_));
  round_ratios_.push_back(summarize(std::move(ratios)).median);
}

bool Rounds::are_enough() const {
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
Summary Rounds::ratio() const {
  Summary ratio = summarize(round_ratios_);
  if (std::isnan(ratio.ci_low)) {
    ratio.ci_low = ratio.min;
    ratio.ci_high = std::ranges::max(round_ratios_);
  }
  const Summary pairs = summarize(pair_ratios_);
  ratio.ci_low = std::min(pairs.ci_low, ratio.ci_low);  // In this order, a NaN stays.
  ratio.ci_high = std::max(pairs.ci_high, ratio.ci_high);
  return ratio;
}

Record Rounds::take() {
  Comparison& against = *record_->against;
  std::vector<double> their_s = against.times_s;
  std::erase_if(their_s, [](double seconds) { return std::isnan(seconds); });
  against.median_s = summarize(std::move(their_s)).median;
  against.ratio = ratio();
  against.verdict = judge(against.ratio, threshold_);
  return std::move(*record_);
}

}  // namespace assay::host
