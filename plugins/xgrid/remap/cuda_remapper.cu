#include "cuda/launch.cuh"
#include "remap/cuda_remapper.hpp"

#include <assay/failure.hpp>

namespace xgrid {
namespace {

__global__ void number(std::size_t count, std::uint32_t* numbers) {
  if (thread_index() < count) numbers[thread_index()] = thread_index();
}

__global__ void find_starts(const CellIndex* sorted, std::size_t size, CellIndex cells,
                            std::size_t* starts) {
  const std::size_t cell = thread_index();
  if (cell <= cells) starts[cell] = count_below(sorted, 0, size, cell);
}

__global__ void fill_rows(Overlaps overlaps, const std::uint32_t* order, Rows rows) {
  const std::size_t at = thread_index();
  if (at >= overlaps.size) return;
  const std::size_t index = order[at];
  rows.source[at] = overlaps.source[index];
  rows.area[at] = overlaps.area[index];
  if (overlaps.distance == nullptr) return;
  rows.distance[at] = {overlaps.distance[2 * index], overlaps.distance[2 * index + 1]};
}

__global__ void fill_slopes(Weights weights, Rows rows, Slices slices, Pass pass) {
  if (thread_index() < weights.source_cells)
    find_slopes(weights, rows, slices, pass, thread_index());
}

// `Lanes` threads share a target cell.
template <bool SecondOrder, int Lanes>
__global__ void gather(Weights weights, Rows rows, Slices slices, Pass pass) {
  const std::size_t target = thread_index() / Lanes;
  if (target >= weights.target_cells) return;
  const int lane = threadIdx.x % Lanes;
  Tally tally;
  tally.add<SecondOrder>(weights, rows, slices, pass, rows.starts[target] + lane,
                         rows.starts[target + 1], Lanes);
  for (int gap = Lanes / 2; gap > 0; gap /= 2) {
    for (double& total : tally.total) total += __shfl_down_sync(~0U, total, gap);
    for (double& weight : tally.weight) weight += __shfl_down_sync(~0U, weight, gap);
    tally.present |= __shfl_down_sync(~0U, tally.present, gap);
  }
  if (lane == 0) tally.store(weights, slices, pass, target);
}

__global__ void finish_all(Weights weights, Rows rows, Slices slices) {
  if (thread_index() < slices.count * weights.target_cells)
    finish(weights, rows, slices, thread_index());
}

}  // namespace

CudaRemapper::CudaRemapper(const Weights& weights, cudaStream_t stream)
    : weights_(weights), stream_(stream), primitives_(stream) {
  const std::size_t size = weights.overlaps.size;
  if (size > UINT32_MAX) throw assay::Skipped("the GPU remaps with fewer than 2^32 overlaps");
  const bool sloped = weights.overlaps.distance != nullptr;
  rows_ = {starts_.reserve(weights.target_cells + 1), source_.reserve(size), area_.reserve(size),
           distance_.reserve(sloped ? size : 0),
           source_starts_.reserve(sloped ? weights.source_cells + 1 : 0)};
  sorted_targets_.reserve(size);
  order_.reserve(size);
}

void CudaRemapper::prepare() {
  const Overlaps& overlaps = weights_.overlaps;
  std::uint32_t* numbers = rows_.source;  // Free until fill_rows.
  launch(number, overlaps.size, stream_, overlaps.size, numbers);
  primitives_.sort_pairs(overlaps.target, numbers, sorted_targets_.data(), order_.data(),
                         overlaps.size, weights_.target_cells);
  launch(fill_rows, overlaps.size, stream_, overlaps, order_.data(), rows_);
  launch(find_starts, weights_.target_cells + 1, stream_, sorted_targets_.data(), overlaps.size,
         weights_.target_cells, rows_.starts);
  if (overlaps.distance == nullptr) return;
  launch(find_starts, weights_.source_cells + 1, stream_, overlaps.source, overlaps.size,
         weights_.source_cells, rows_.source_starts);
}

void CudaRemapper::apply(const Slices& slices) {
  const bool sloped = weights_.overlaps.distance != nullptr;
  const bool long_rows = weights_.overlaps.size >= std::size_t{24} * weights_.target_cells;
  const auto kernel = sloped ? (long_rows ? gather<true, 32> : gather<true, 1>)
                             : (long_rows ? gather<false, 32> : gather<false, 1>);
  for (std::size_t first = 0; first < slices.count; first += slices_per_pass) {
    const std::size_t count = lesser<std::size_t>(slices_per_pass, slices.count - first);
    const Pass pass{first, static_cast<int>(count),
                    slopes_.reserve(sloped ? count * weights_.source_cells : 0)};
    if (sloped) launch(fill_slopes, weights_.source_cells, stream_, weights_, rows_, slices, pass);
    launch(kernel, std::size_t{weights_.target_cells} * (long_rows ? 32 : 1), stream_, weights_,
           rows_, slices, pass);
  }
  if (slices.needs_finish())
    launch(finish_all, slices.count * weights_.target_cells, stream_, weights_, rows_, slices);
}

}  // namespace xgrid
