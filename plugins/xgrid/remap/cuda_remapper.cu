#include "cuda/launch.cuh"
#include "remap/cuda_remapper.hpp"

#include <assay/failure.hpp>

namespace xgrid {
namespace {

constexpr std::size_t long_row = 24;
constexpr std::size_t piece_length = 512;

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

__global__ void count_pieces(Rows rows, CellIndex targets, std::uint64_t* counts) {
  const std::size_t target = thread_index();
  if (target >= targets) return;
  const std::size_t length = rows.starts[target + 1] - rows.starts[target];
  counts[target] = length < long_row ? 0 : (length + piece_length - 1) / piece_length;
}

__global__ void assign_pieces(CellIndex targets, RowPieces pieces) {
  const std::size_t piece = thread_index();
  if (piece < pieces.count)
    pieces.targets[piece] = count_below(pieces.starts, 0, targets, piece + 1) - 1;
}

__global__ void fill_slopes(Pass pass) {
  if (thread_index() < pass.weights.source_cells) find_slopes(pass, thread_index());
}

// Into the first lane.
template <class Sum>
__device__ void merge_warp(Sum& sum) {
  for (unsigned gap = warp_size / 2; gap > 0; gap /= 2) {
    unsigned words[sizeof(Sum) / sizeof(unsigned)];
    memcpy(words, &sum, sizeof sum);
    for (unsigned& word : words) word = __shfl_down_sync(~0U, word, gap);
    Sum other;
    memcpy(&other, words, sizeof other);
    sum.merge(other);
  }
}

template <class Sum>
__global__ void gather_short_rows(Pass pass) {
  const std::size_t target = thread_index();
  if (target >= pass.weights.target_cells) return;
  const std::size_t first = pass.rows.starts[target];
  const std::size_t end = pass.rows.starts[target + 1];
  if (end - first >= long_row) return;
  Sum sum;
  for (std::size_t index = first; index < end; ++index) sum.add(pass, index);
  sum.store(pass, target);
}

template <class Sum>
__global__ void gather_pieces(Pass pass, RowPieces pieces, Sum* sums) {
  const std::size_t piece = thread_index() / warp_size;
  if (piece >= pieces.count) return;
  const unsigned lane = threadIdx.x % warp_size;
  const CellIndex target = pieces.targets[piece];
  const std::size_t first =
      pass.rows.starts[target] + (piece - pieces.starts[target]) * piece_length;
  const std::size_t end = lesser(first + piece_length, pass.rows.starts[target + 1]);
  Sum sum;
#pragma unroll 4
  for (std::size_t index = first + lane; index < end; index += warp_size) sum.add(pass, index);
  merge_warp(sum);
  if (lane > 0) return;
  if (pieces.starts[target + 1] - pieces.starts[target] == 1) {
    sum.store(pass, target);
  } else {
    sums[piece] = sum;
  }
}

// By the warp of each row's first piece, in a fixed order.
template <class Sum>
__global__ void merge_pieces(Pass pass, RowPieces pieces, const Sum* sums) {
  const std::size_t piece = thread_index() / warp_size;
  if (piece >= pieces.count) return;
  const unsigned lane = threadIdx.x % warp_size;
  const CellIndex target = pieces.targets[piece];
  const std::size_t end = pieces.starts[target + 1];
  if (piece != pieces.starts[target] || end == piece + 1) return;
  Sum sum;
  for (std::size_t other = piece + lane; other < end; other += warp_size) sum.merge(sums[other]);
  merge_warp(sum);
  if (lane == 0) sum.store(pass, target);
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
  cut_long_rows();
  if (overlaps.distance == nullptr) return;
  launch(find_starts, weights_.source_cells + 1, stream_, overlaps.source, overlaps.size,
         weights_.source_cells, rows_.source_starts);
}

void CudaRemapper::cut_long_rows() {
  const CellIndex targets = weights_.target_cells;
  pieces_.starts = piece_starts_.reserve(targets + std::size_t{1});
  launch(count_pieces, targets, stream_, rows_, targets, pieces_.starts);
  primitives_.counts_to_starts(pieces_.starts, targets);
  pieces_.count = primitives_.read(pieces_.starts + targets);
  pieces_.targets = piece_targets_.reserve(pieces_.count);
  launch(assign_pieces, pieces_.count, stream_, targets, pieces_);
}

template <class Sum>
void CudaRemapper::gather(const Pass& pass) {
  auto* sums = reinterpret_cast<Sum*>(piece_sums_.reserve(pieces_.count * sizeof(Sum)));
  launch(gather_pieces<Sum>, pieces_.count * warp_size, stream_, pass, pieces_, sums);
  launch(merge_pieces<Sum>, pieces_.count * warp_size, stream_, pass, pieces_, sums);
  launch(gather_short_rows<Sum>, weights_.target_cells, stream_, pass);
}

void CudaRemapper::apply(const Slices& slices) {
  const bool sloped = weights_.overlaps.distance != nullptr;
  for (std::size_t first = 0; first < slices.count; first += slices_per_pass) {
    const std::size_t count = lesser<std::size_t>(slices_per_pass, slices.count - first);
    Slope* slopes = sloped ? slopes_.reserve(count * weights_.source_cells) : nullptr;
    const Pass pass{weights_, rows_, slices, first, static_cast<int>(count), slopes};
    if (sloped) launch(fill_slopes, weights_.source_cells, stream_, pass);
    sloped || slices.scales != nullptr ? gather<Tally<false>>(pass) : gather<Tally<true>>(pass);
    if (slices.needs_finish()) gather<Finish>(pass);
  }
}

}  // namespace xgrid
