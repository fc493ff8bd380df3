#include "engine/sweep/roofs.hpp"

namespace assay::host {

bool Roofs::measure_bandwidth(Table& machines) {
  if (bandwidth_tries_ == 0) return false;
  const auto [bytes_per_s, is_lower_bound] = ask<Bandwidth>(MeasureBandwidth{on_gpu_});
  bandwidth_tries_ = is_lower_bound ? bandwidth_tries_ - 1 : 0;
  std::ranges::fill(machines.get<Reals>(bandwidth_column(on_gpu_, is_lower_bound)), bytes_per_s);
  return true;
}

double Roofs::bandwidth_of_a_core() {
  if (on_gpu_ || core_tries_ == 0) return of_a_core_;
  const auto [bytes_per_s, is_lower_bound] = ask<Bandwidth>(MeasureBandwidth{false, true});
  core_tries_ = is_lower_bound ? core_tries_ - 1 : 0;
  if (!is_lower_bound) of_a_core_ = bytes_per_s;
  return of_a_core_;
}

bool Roofs::measure_peaks(Table& machines) {
  if (peak_tries_ == 0) return false;
  const auto peaks = ask<Peaks>(MeasurePeaks{on_gpu_});
  peak_tries_ = peaks.all.empty() ? peak_tries_ - 1 : 0;
  for (const auto& [column, operations_per_s] : peaks.all)
    std::ranges::fill(machines.get<Reals>(column), operations_per_s);
  return !peaks.all.empty();
}

}  // namespace assay::host
