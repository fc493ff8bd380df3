#include "remap/cpu_remapper.hpp"

#include "remap/lanes.hpp"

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

// Calls work(first, end) for blocks of target cells.
template <class Work>
void in_blocks(const Pass& pass, int threads, Work work) {
  const CellIndex cells = pass.weights.target_cells;
  const auto length = std::clamp<CellIndex>(cells / (16 * threads), 1, 8192);
#pragma omp parallel for num_threads(threads) schedule(dynamic)
  for (CellIndex first = 0; first < cells; first += length)
    assay::with_simd([&] { work(first, std::min(first + length, cells)); });
}

template <class Sum>
void gather(const Pass& shared, int threads) {
  in_blocks(shared, threads, [&](CellIndex first, CellIndex end) {
    const Pass pass = shared;
    for (CellIndex target = first; target < end; ++target) {
      Sum sum;
      for (std::size_t at = pass.rows.starts[target]; at < pass.rows.starts[target + 1]; ++at)
        sum.add(pass, at);
      sum.store(pass, target);
    }
  });
}

// A Tally for means of order 1, with a lane for each slice.
template <bool IsScaled>
void gather_means(const Pass& pass, int threads) {
  in_blocks(pass, threads, [&](CellIndex first, CellIndex end) {
    const Rows rows = pass.rows;
    const auto lanes_of = [&](const double* all) {
      return LaneRows(all + pass.place(0, 0), pass.weights.source_cells, pass.count);
    };
    const LaneRows values = lanes_of(pass.slices.values);
    const LaneRows scales = IsScaled ? lanes_of(pass.slices.scales) : values;
    const LaneRows results(&pass.result(0, 0), pass.weights.target_cells, pass.count);
    for (CellIndex target = first; target < end; ++target) {
      const std::size_t start = rows.starts[target];
      values.prefetch(rows.source + start);
      if (IsScaled) scales.prefetch(rows.source + start);
      prefetch_ahead(rows.source + start);
      prefetch_ahead(rows.area + start);
      Lanes total{};
      Lanes weight{};
      LaneMask present{};
      for (std::size_t at = start; at < rows.starts[target + 1]; ++at) {
        const Lanes value = values.load(rows.source[at]);
        Lanes share = all_lanes(rows.area[at]);
        if (IsScaled) share *= scales.load(rows.source[at]);
        total += is_present(value) ? share * value : 0;
        weight += is_present(value) ? share : 0;
        if (IsScaled) present |= is_present(value);
      }
      const Lanes mean = total / weight;  // Without values, 0 / 0 is missing.
      results.store(target, IsScaled ? ((present & (weight == 0)) != 0 ? 0 : mean) : mean);
    }
  });
}

}  // namespace

CpuRemapper::CpuRemapper(const Weights& weights, int threads)
    : weights_(weights),
      threads_(threads),
      starts_(weights.target_cells + 1),
      source_(weights.overlaps.size + prefetch_distance),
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
  for (std::size_t first = 0; first < slices.count; first += slices_per_pass) {
    const std::size_t count = std::min<std::size_t>(slices_per_pass, slices.count - first);
    Pass pass{weights_, rows(), slices, first, static_cast<int>(count), nullptr};
    if (slices.any_has(first, count, second_order)) {
      slopes_.resize(std::max(slopes_.size(), count * weights_.source_cells));
      pass.slopes = slopes_.data();
#pragma omp parallel for num_threads(threads_)
      for (CellIndex cell = 0; cell < weights_.source_cells; ++cell) find_slopes(pass, cell);
      gather<Tally<false>>(pass, threads_);
    } else if (slices.any_has(first, count, sums)) {
      gather<Tally<false>>(pass, threads_);
    } else {
      slices.scales != nullptr ? gather_means<true>(pass, threads_)
                               : gather_means<false>(pass, threads_);
    }
    if (slices.needs_finish()) gather<Finish>(pass, threads_);
  }
}

}  // namespace xgrid
