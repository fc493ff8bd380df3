#include "remap/cpu_remapper.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace xgrid {
namespace {

// Leaves in ends[k] the number of cells up to and including k.
void count_up(std::span<const CellIndex> cells, std::span<std::size_t> ends) {
  std::fill(ends.begin(), ends.end(), 0);
  for (const CellIndex cell : cells) ++ends[cell];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
}

template <bool SecondOrder>
void gather(const Weights& weights, const Rows& rows, const Slices& slices, const Pass& pass,
            int threads) {
#pragma omp parallel for num_threads(threads) schedule(guided) \
    firstprivate(weights, rows, slices, pass)
  for (CellIndex target = 0; target < weights.target_cells; ++target) {
    Tally tally;
    tally.add<SecondOrder>(weights, rows, slices, pass, rows.starts[target],
                           rows.starts[target + 1], 1);
    tally.store(weights, slices, pass, target);
  }
}

}  // namespace

CpuRemapper::CpuRemapper(const Weights& weights, int threads)
    : weights_(weights),
      threads_(threads),
      starts_(weights.target_cells + 1),
      source_(weights.overlaps.size),
      area_(weights.overlaps.size) {
  if (weights.overlaps.distance == nullptr) return;
  distance_.resize(weights.overlaps.size);
  source_starts_.resize(weights.source_cells + 1);
}

Rows CpuRemapper::rows() {
  return {starts_.data(), source_.data(), area_.data(), distance_.data(), source_starts_.data()};
}

void CpuRemapper::prepare() {
  const Overlaps& overlaps = weights_.overlaps;
  count_up({overlaps.target, overlaps.size}, starts_);
  for (std::size_t index = overlaps.size; index-- > 0;) {
    const std::size_t at = --starts_[overlaps.target[index]];
    source_[at] = overlaps.source[index];
    area_[at] = overlaps.area[index];
    if (overlaps.distance == nullptr) continue;
    distance_[at] = {overlaps.distance[2 * index], overlaps.distance[2 * index + 1]};
  }
  if (overlaps.distance == nullptr) return;
  count_up({overlaps.source, overlaps.size}, std::span(source_starts_).subspan(1));
}

void CpuRemapper::apply(const Slices& slices) {
  const Rows by_target = rows();
  for (std::size_t first = 0; first < slices.count; first += slices_per_pass) {
    Pass pass{first, static_cast<int>(std::min<std::size_t>(slices_per_pass, slices.count - first)),
              nullptr};
    if (weights_.overlaps.distance == nullptr) {
      gather<false>(weights_, by_target, slices, pass, threads_);
      continue;
    }
    const std::size_t needed = static_cast<std::size_t>(pass.count) * weights_.source_cells;
    if (slopes_.size() < needed) slopes_.resize(needed);
    pass.slopes = slopes_.data();
#pragma omp parallel for num_threads(threads_)
    for (CellIndex cell = 0; cell < weights_.source_cells; ++cell) {
      find_slopes(weights_, by_target, slices, pass, cell);
    }
    gather<true>(weights_, by_target, slices, pass, threads_);
  }
  if (!slices.needs_finish()) return;
#pragma omp parallel for num_threads(threads_) schedule(guided)
  for (std::size_t item = 0; item < slices.count * weights_.target_cells; ++item)
    finish(weights_, by_target, slices, item);
}

}  // namespace xgrid
