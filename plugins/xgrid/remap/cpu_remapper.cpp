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

void finish(const Pass& shared, int threads) {
  in_blocks(shared, threads, [&](CellIndex first, CellIndex end) {
    const Pass pass = shared;
    for (CellIndex target = first; target < end; ++target) {
      Finish sum;
      for (std::size_t at = pass.rows.starts[target]; at < pass.rows.starts[target + 1]; ++at)
        sum.add(pass, at);
      sum.store(pass, target);
    }
  });
}

// A Tally with a lane for each slice. Plain means have no scales, slopes or sums.
template <bool ArePlainMeans>
void gather(const Pass& pass, int threads) {
  LaneMask is_sum{};
  for (int lane = 0; lane < slices_per_pass; ++lane)
    is_sum[lane] = (pass.recipe(std::min(lane, pass.count - 1)) & sums) != 0 ? -1 : 0;
  in_blocks(pass, threads, [&](CellIndex first, CellIndex end) {
    const Rows rows = pass.rows;
    const CellIndex sources = pass.weights.source_cells;
    const bool is_scaled = !ArePlainMeans && pass.slices.scales != nullptr;
    const bool is_sloped = !ArePlainMeans && pass.slopes != nullptr;
    const LaneRows values(pass.slices.values + pass.place(0, 0), sources, pass.count);
    const LaneRows scales =
        is_scaled ? LaneRows(pass.slices.scales + pass.place(0, 0), sources, pass.count) : values;
    const LaneRows slopes(pass.slopes, is_sloped ? sources : 0, pass.count);
    const LaneRows results(&pass.result(0, 0), pass.weights.target_cells, pass.count);
    for (CellIndex target = first; target < end; ++target) {
      const std::size_t start = rows.starts[target];
      values.prefetch(rows.source + start);
      if (is_scaled) scales.prefetch(rows.source + start);
      prefetch_ahead(rows.source + start);
      prefetch_ahead(rows.area + start);
      Lanes total{};
      Lanes weight{};
      LaneMask present{};
      for (std::size_t at = start; at < rows.starts[target + 1]; ++at) {
        const CellIndex source = rows.source[at];
        Lanes value = values.load(source);
        Lanes share = all_lanes(rows.area[at]);
        if (is_scaled) share *= scales.load(source);
        if (is_sloped) {
          value += slopes.load(source, &Slope::east) * rows.distance[at].east +
                   slopes.load(source, &Slope::north) * rows.distance[at].north;
        }
        total += is_present(value) ? share * value : 0;
        weight += is_present(value) ? share : 0;
        present |= is_present(value);
      }
      const Lanes mean = total / weight;  // Without values, 0 / 0 is missing.
      const Lanes result = is_sum ? total : (weight == 0 ? 0 : mean);
      results.store(target, ArePlainMeans ? mean : (present ? result : missing));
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
#pragma omp parallel for num_threads(threads_) firstprivate(pass)
      for (CellIndex cell = 0; cell < weights_.source_cells; ++cell) find_slopes(pass, cell);
    }
    const bool are_plain_means =
        slices.scales == nullptr && !slices.any_has(first, count, second_order | sums);
    are_plain_means ? gather<true>(pass, threads_) : gather<false>(pass, threads_);
    if (slices.needs_finish()) finish(pass, threads_);
  }
}

}  // namespace xgrid
