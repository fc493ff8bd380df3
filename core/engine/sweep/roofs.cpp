#include "engine/sweep/roofs.hpp"

#include <cmath>

namespace assay::host {
namespace {

bool note_limit(Table& machines, const std::string& column, double limit) {
  auto& limits = machines.get<Reals>(column);
  if (std::isnan(limit) || limits.front() == limit) return false;
  std::ranges::fill(limits, limit);
  return true;
}

}  // namespace

bool Roofs::measure_bandwidth(Table& machines) {
  if (bandwidth_tries_ > 0) {
    bandwidth_ = ask<Bandwidth>(MeasureBandwidth{on_gpu()});
    bandwidth_tries_ = bandwidth_.is_lower_bound ? bandwidth_tries_ - 1 : 0;
  }
  return note_limit(machines, bandwidth_column(on_gpu(), bandwidth_.is_lower_bound),
                    bandwidth_.bytes_per_s);
}

double Roofs::bandwidth_of_a_core() {
  if (on_gpu() || core_tries_ == 0) return of_a_core_;
  const auto [bytes_per_s, is_lower_bound] = ask<Bandwidth>(MeasureBandwidth{false, true});
  core_tries_ = is_lower_bound ? core_tries_ - 1 : 0;
  if (!is_lower_bound) of_a_core_ = bytes_per_s;
  return of_a_core_;
}

bool Roofs::measure_peaks(Table& machines) {
  if (peak_tries_ > 0) {
    peaks_ = ask<Peaks>(MeasurePeaks{on_gpu()});
    peak_tries_ = peaks_.all.empty() ? peak_tries_ - 1 : 0;
  }
  bool has_news = false;
  for (const auto& [column, peak] : peaks_.all) has_news |= note_limit(machines, column, peak);
  return has_news;
}

}  // namespace assay::host
