#include "engine/sweep/roofs.hpp"

namespace assay::host {

bool Roofs::measure_bandwidth(Table& machines) {
  if (bandwidth_tries_ == 0) return false;
  const auto [bytes_per_s, is_lower_bound] = ask<Bandwidth>(MeasureBandwidth{on_gpu_});
  bandwidth_tries_ = is_lower_bound ? bandwidth_tries_ - 1 : 0;
  std::ranges::fill(machines.get<Reals>(bandwidth_column(on_gpu_, is_lower_bound)), bytes_per_s);
  return true;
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
