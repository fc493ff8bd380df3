// A counting sort of the sites by bin. Their order within a bin is arbitrary.
#pragma once

#include "rows/cuda_rows.hpp"
#include "tiles/geometry.hpp"

#include <cub/block/block_scan.cuh>

namespace voronoi {

inline constexpr unsigned binning_threads = 256;

// With its padding: a store that leaves holes in a sector makes L2 fetch it first.
__device__ inline void store_site(Site* site, Point at, Label label) {
  *reinterpret_cast<int4*>(site) = {at.x, at.y, static_cast<int>(label), 0};
}

// A bin that is fuller than any tile could afford makes each give up at its first long search.
static __global__ void count_sites(Bins bins, const Point* points, Label count,
                                   std::uint32_t* counts, std::uint32_t* ranks,
                                   std::uint32_t fullest_bin, Progress* progress) {
  const Label label = blockIdx.x * binning_threads + threadIdx.x;
  if (label >= count) return;
  const std::uint32_t rank = ranks[label] = atomicAdd(counts + bins.bin(points[label]), 1);
  if (rank == fullest_bin) progress->has_given_up = 1;
}

static __global__ void move_sites(Bins bins, const Point* points, Label count,
                                  const std::uint32_t* starts, const std::uint32_t* ranks,
                                  Site* sorted) {
  const Label label = blockIdx.x * binning_threads + threadIdx.x;
  if (label >= count) return;
  const Point point = points[label];
  store_site(sorted + starts[bins.bin(point)] + ranks[label], point, label);
}

// For few sites, launches cost more than the sort. So one kernel does all of it: every block reads
// all the sites, and sorts those in its own slice of the bins.
inline constexpr unsigned few_sites = 32768;
inline constexpr unsigned slice_threads = 1024;
inline constexpr unsigned slice_bins = 128;

static __global__ __launch_bounds__(slice_threads) void sort_slices(
    Bins bins, const Point* __restrict__ points, Label count, std::uint32_t* starts, Site* sorted,
    Progress* progress) {
  using Scan = cub::BlockScan<std::uint32_t, slice_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  __shared__ std::uint32_t counts[slice_bins];
  const std::uint32_t first_bin = blockIdx.x * slice_bins;
  const bool has_bin = threadIdx.x < slice_bins;
  if (has_bin) counts[threadIdx.x] = 0;
  if (first_bin + threadIdx.x == 0) *progress = {};
  __syncthreads();

  std::uint32_t earlier = 0;  // Sites in earlier slices.
  std::uint32_t mine = 0;     // A bit for each of this thread's sites that is in the slice.
  static_assert(few_sites <= 32 * slice_threads);
#pragma unroll 8
  for (Label label = threadIdx.x; label < count; label += slice_threads) {
    const std::uint32_t bin = bins.bin(points[label]);
    earlier += bin < first_bin ? 1 : 0;
    if (bin - first_bin >= slice_bins) continue;
    atomicAdd(counts + (bin - first_bin), 1);
    mine |= 1U << label / slice_threads;
  }
  __syncthreads();

  // One scan gives the bins' starts in its low half, and the sum of `earlier` in its high one.
  std::uint32_t start = 0;
  std::uint32_t total = 0;
  Scan(storage).ExclusiveSum(earlier << 16 | (has_bin ? counts[threadIdx.x] : 0), start, total);
  start = (start & 0xFFFF) + (total >> 16);
  if (has_bin) counts[threadIdx.x] = start;
  if (has_bin && first_bin + threadIdx.x <= bins.count()) starts[first_bin + threadIdx.x] = start;
  __syncthreads();

  for (; mine != 0; mine &= mine - 1) {
    const Label label = (__ffs(mine) - 1) * slice_threads + threadIdx.x;
    const Point point = points[label];
    store_site(sorted + atomicAdd(counts + (bins.bin(point) - first_bin), 1), point, label);
  }
}

}  // namespace voronoi
