#include "worker/case/samples.hpp"

#include "common/statistics.hpp"

namespace assay::host {
namespace {

double median_of(const Samples::Chosen& samples) {
  std::vector<double> times_s;
  for (const Sample* sample : samples) times_s.push_back(sample->seconds);
  return summarize(std::move(times_s)).median;
}

}  // namespace

void Sample::add(const Timing& timing, const Services& services) {
  seconds += timing.seconds;
  yardstick_s = timing.yardstick_s;
  launch_s = timing.launch_s;
  phases_s.resize(services.phase_names().size(), not_a_number);
  const auto add_to = [&](std::size_t phase, double more_s) {
    phases_s[phase] = (std::isnan(phases_s[phase]) ? 0 : phases_s[phase]) + more_s;
  };
  for (std::size_t mark = 0; mark < timing.marks_s.size(); ++mark) {
    const double end = mark + 1 < timing.marks_s.size() ? timing.marks_s[mark + 1] : timing.seconds;
    add_to(services.phases_begun()[mark], end - timing.marks_s[mark]);
  }
  for (const auto& [phase, reported_s] : services.phase_reports()) add_to(phase, reported_s);
  metrics = services.latest_sample();
}

bool Samples::counts(const Sample& sample) const {
  return sample.disturbance == Disturbance::none || !measure_.retakes;
}

void Samples::note_disturbed(std::size_t index) {
  first_untold_ = std::min(first_untold_.value_or(index), index);
}

void Samples::add(Sample sample) {
  counts(sample) ? clean_s_.push_back(sample.seconds) : note_disturbed(size());
  samples_.push_back(std::move(sample));
}

void Samples::mark_latest(std::size_t count, Disturbance disturbance) {
  for (std::size_t index = size() - std::min(count, size()); index < size(); ++index) {
    Sample& sample = samples_[index];
    const bool did_count = counts(sample);
    sample.disturbance = disturbance;
    if (!did_count || counts(sample)) continue;
    clean_s_.pop_back();  // All from here on go.
    note_disturbed(index);
  }
}

void Samples::clear() {
  samples_.clear();
  clean_s_.clear();
  first_untold_.reset();
}

std::size_t Samples::take_latest_disturbed() {
  return size() - std::exchange(first_untold_, {}).value_or(size());
}

Samples::Chosen Samples::choose() const {
  const auto those_that = [&](auto is_wanted) {
    Chosen chosen;
    for (const Sample& sample : samples_)
      if (is_wanted(sample)) chosen.push_back(&sample);
    return chosen;
  };
  const auto are_enough = [&](const Chosen& chosen) {
    return std::cmp_greater_equal(chosen.size(), measure_.min_samples);
  };
  Chosen best = those_that([&](const Sample& sample) { return counts(sample); });
  if (!are_enough(best)) {
    best = those_that([](const Sample&) { return true; });
    for (const bool could_spin : {false, true}) {
      Chosen alike = those_that([&](const Sample& one) { return one.could_spin == could_spin; });
      if (are_enough(alike) && median_of(alike) < median_of(best)) best = std::move(alike);
    }
  }
  best.resize(std::min<std::size_t>(best.size(), measure_.max_samples));
  return best;
}

Samples::Chosen Samples::choose(std::span<const std::uint8_t> flags) const {
  Chosen chosen;
  for (std::size_t back = std::min(flags.size(), size()); back > 0; --back)
    if (flags[flags.size() - back] != 0) chosen.push_back(&samples_[size() - back]);
  return chosen.empty() ? choose() : chosen;
}

double Samples::describe(const Chosen& chosen, const Names& phase_names,
                         Measurement& measurement) const {
  for (const std::string& name : phase_names) measurement.phases.push_back({name, {}});
  std::vector<double> host_shares;
  for (const Sample* sample : chosen) {
    host_shares.push_back(sample->launch_s / sample->seconds);
    measurement.times_s.push_back(sample->seconds);
    measurement.yardsticks_s.push_back(sample->yardstick_s);
    measurement.is_upper_bound |= !counts(*sample);
    for (std::size_t phase = 0; phase < phase_names.size(); ++phase) {
      const bool is_known = phase < sample->phases_s.size();
      measurement.phases[phase].times_s.push_back(is_known ? sample->phases_s[phase]
                                                           : not_a_number);
    }
  }
  std::int64_t disturbed = 0;
  Names causes;
  for (const Sample& sample : samples_) {
    if (sample.disturbance == Disturbance::none) continue;
    disturbed += 1;
    append_new(causes, {disturbance_name(sample.disturbance)});
  }
  measurement.values.set("run_disturbed", disturbed);
  measurement.values.set("run_disturbed_by", join(causes, ","));
  return summarize(std::move(host_shares)).median;
}

}  // namespace assay::host
