#pragma once

#include "worker/case/services.hpp"
#include "worker/conditions/core_watch.hpp"

#include <span>

namespace assay::host {

struct Sample {
  double seconds = 0;
  double yardstick_s = not_a_number;
  double launch_s = 0;
  std::vector<double> phases_s;  // By the phase's index; NaN or missing if it did not occur.
  Services::Tallies metrics;
  Disturbance disturbance = Disturbance::none;
  bool could_spin = true;

  // A tool's one sample is the sum of its chunks.
  void add(const Timing& timing, const Services& services);
};

// All that a case has taken, from which those that count are chosen.
class Samples {
 public:
  using Chosen = std::vector<const Sample*>;

  explicit Samples(const Measure& measure) : measure_(measure) {}

  void add(Sample sample);
  void mark_latest(std::size_t count, Disturbance disturbance);
  void clear();

  std::size_t size() const { return samples_.size(); }
  const std::vector<double>& clean_s() const { return clean_s_; }
  std::size_t disturbed() const { return size() - clean_s_.size(); }
  // How far back the first disturbed one is of those since the previous call; 0 if there is none.
  std::size_t take_latest_disturbed();

  // The clean ones if they are enough, and otherwise those that give the least upper bound.
  Chosen choose() const;
  // Those with a flag, where the last flag is the last sample's.
  Chosen choose(std::span<const std::uint8_t> flags) const;

  // Returns the share of a run in which the host was at work.
  double describe(const Chosen& chosen, const Names& phase_names, Measurement& measurement) const;

 private:
  bool counts(const Sample& sample) const;
  void note_disturbed(std::size_t index);

  const Measure& measure_;
  std::vector<Sample> samples_;
  std::vector<double> clean_s_;
  std::optional<std::size_t> first_untold_;
};

}  // namespace assay::host
