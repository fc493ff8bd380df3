#include "tiles/cuda_tiles.hpp"

#include "tiles/binning.cuh"
#include "tiles/warp_paint.cuh"

#include <assay/support/launch.cuh>

#include <cub/device/device_scan.cuh>

namespace voronoi {
namespace {

using assay::check_cuda;

constexpr int warps_per_block = 4;
constexpr int resident_blocks = assay::resident_blocks(10, warps_per_block * 32);
constexpr int large_side = 32;
constexpr int small_side = 16;

// With fewer pixels per site than this, most large tiles would have over 32 candidates.
constexpr std::size_t dense_pixels_per_site = 160;

// So few sites cannot keep the tiles much longer than the rows would take.
constexpr std::size_t harmless_sites = 4096;

// Steps of the tiles' budget in a microsecond: for a whole multiprocessor, and for one warp. The
// latter is less than it could do, since a long search tells of more to come.
constexpr float steps_per_multiprocessor = 40;
constexpr float steps_per_warp = 0.55F;

// A block has tiles side by side. Blocks are numbered in one dimension, as the second is too short.
template <int Side>
__global__ __launch_bounds__(warps_per_block * 32,
                             resident_blocks) void label_tiles(BudgetedSites binned, Size map,
                                                               unsigned blocks_per_row,
                                                               Label* labels) {
  __shared__ Candidate lists[warps_per_block][64];
  const int warp =
      __shfl_sync(all_lanes, threadIdx.x / 32, 0);  // Tells the compiler it is uniform.
  const Point origin{static_cast<int>(blockIdx.x % blocks_per_row * warps_per_block + warp) * Side,
                     static_cast<int>(blockIdx.x / blocks_per_row) * Side};
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
  if (origin.x >= map.width) return;
  if constexpr (Side == large_side) {
    if (paint_if_sparse<Side>(binned, Tile::at(origin, Side, map), map, labels, lists[warp]))
      return;
  }
  constexpr int parts = Side / small_side;
#pragma unroll 1
  for (int part = 0; part < parts * parts; ++part) {
    const Point corner{origin.x + part % parts * small_side, origin.y + part / parts * small_side};
    const Tile tile = Tile::at(corner, small_side, map);
    __syncwarp();
    if (!tile.empty()) paint<small_side>(binned, tile, map, labels, lists[warp]);
  }
}

__global__ void give_up(Progress* progress) {
  *progress = {1, 0, 0, 0};
}

template <int Side>
void launch_tiles(const BudgetedSites& binned, Size map, Label* labels, cudaStream_t stream) {
  const unsigned per_row = divide_up(map.width, Side * warps_per_block);
  const unsigned blocks = per_row * divide_up(map.height, Side);
  label_tiles<Side><<<blocks, warps_per_block * 32, 0, stream>>>(binned, map, per_row, labels);
  check_cuda(cudaGetLastError(), "launching the tiles");
}

}  // namespace

CudaTiles::CudaTiles(Size size, std::size_t sites, bool may_lie_outside, cudaStream_t stream)
    : size_(size),
      bins_(Bins::of(size, sites)),
      stream_(stream),
      starts_(bins_.count() + 1 + sizeof(Progress) / sizeof(std::uint32_t)),
      ranks_(sites),
      sorted_(sites) {
  std::size_t bytes = 0;
  // Without the stream, newer versions of CUB pick another overload.
  check_cuda(
      cub::DeviceScan::ExclusiveSum(nullptr, bytes, starts_.data(), bins_.count() + 1, stream_),
      "sizing the scan");
  scan_storage_ = assay::DeviceBuffer<std::byte>(bytes);
  if (sites <= harmless_sites) return;
  rows_.emplace(size, stream);
  if (may_lie_outside) off_map_.emplace(size, sites, stream);
  longest_search_ = std::min<float>(steps_per_warp * rows_->microseconds(), longest_search_);
  steps_ =
      std::min(steps_per_multiprocessor * assay::device_attribute(cudaDevAttrMultiProcessorCount) *
                   rows_->microseconds(),
               2e9F);
}

bool CudaTiles::starts_with_rows() const {
  return sorted_.size() > few_sites && size_.pixels() < 2 * sorted_.size();
}

void CudaTiles::bin(std::span<const Point> sites) {
  sites_ = sites;
  if (starts_with_rows()) {
    give_up<<<1, 1, 0, stream_>>>(progress());
    return check_cuda(cudaGetLastError(), "launching a kernel");
  }
  const auto count = static_cast<Label>(sites.size());
  if (count <= few_sites) {
    const auto slices = static_cast<unsigned>(bins_.count() / slice_bins + 1);
    sort_slices<<<slices, slice_threads, 0, stream_>>>(bins_, sites.data(), count, starts_.data(),
                                                       sorted_.data(), progress());
    return check_cuda(cudaGetLastError(), "launching the sort");
  }
  const unsigned blocks = count / binning_threads + 1;
  check_cuda(cudaMemsetAsync(starts_.data(), 0, starts_.bytes(), stream_), "cudaMemset");
  count_sites<<<blocks, binning_threads, 0, stream_>>>(
      bins_, sites.data(), count, starts_.data(), ranks_.data(),
      std::max(2 * longest_search_, 512U), progress());
  check_cuda(cudaGetLastError(), "launching the count");
  std::size_t bytes = scan_storage_.bytes();
  check_cuda(cub::DeviceScan::ExclusiveSum(scan_storage_.data(), bytes, starts_.data(),
                                           bins_.count() + 1, stream_),
             "scanning the bins");
  move_sites<<<blocks, binning_threads, 0, stream_>>>(bins_, sites.data(), count, starts_.data(),
                                                      ranks_.data(), sorted_.data());
  check_cuda(cudaGetLastError(), "launching the move");
}

void CudaTiles::label(std::span<Label> labels) {
  const bool dense = size_.pixels() < dense_pixels_per_site * sorted_.size();
  // A warp then has one small tile, where otherwise it may have four.
  const std::uint32_t longest = longest_search_ * (dense ? 4 : 1);
  const BudgetedSites binned{
      {bins_, starts_.data(), sorted_.data(), static_cast<int>(sorted_.size())},
      {progress(), longest, steps_}};
  if (!starts_with_rows())
    (dense ? launch_tiles<small_side> : launch_tiles<large_side>)(binned, size_, labels.data(),
                                                                  stream_);
  if (!rows_ || (off_map_ && off_map_->label(sites_, progress(), labels))) return;
  rows_->label(sites_, progress(), labels);
}

}  // namespace voronoi
