// A counting sort of the sites by bin. Their order within a bin is arbitrary.
#pragma once

#include "tiles/geometry.hpp"

#include <cub/block/block_scan.cuh>

namespace voronoi {

inline constexpr unsigned binning_threads = 256;

static __global__ void count_sites(Bins bins, const Point* points, Label count,
                                   std::uint32_t* counts, std::uint32_t* ranks) {
  const Label label = blockIdx.x * binning_threads + threadIdx.x;
  if (label < count) ranks[label] = atomicAdd(counts + bins.bin(points[label]), 1);
}

static __global__ void move_sites(Bins bins, const Point* points, Label count,
                                  const std::uint32_t* starts, const std::uint32_t* ranks,
                                  Site* sorted) {
  const Label label = blockIdx.x * binning_threads + threadIdx.x;
  if (label >= count) return;
  const Point point = points[label];
  sorted[starts[bins.bin(point)] + ranks[label]] = {point, label};
}

// For few sites, launches cost more than the sort, so one block does all of it.
inline constexpr unsigned small_sort_threads = 1024;
inline constexpr unsigned small_sort_sites_per_thread = 12;
inline constexpr unsigned small_sort_bins_per_thread = 7;  // Bins::of gives half as many as sites.
inline constexpr unsigned small_sort_sites = small_sort_threads * small_sort_sites_per_thread;

static __global__ __launch_bounds__(small_sort_threads) void sort_few_sites(
    Bins bins, const Point* points, Label count, std::uint32_t* starts, Site* sorted) {
  using Scan = cub::BlockScan<std::uint32_t, small_sort_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  __shared__ std::uint32_t counts[small_sort_threads][small_sort_bins_per_thread];
  std::uint32_t* by_bin = &counts[0][0];

  Point mine[small_sort_sites_per_thread];
  std::uint32_t ranks[small_sort_sites_per_thread];
  const auto for_my_sites = [&](auto action) {
#pragma unroll
    for (unsigned item = 0; item < small_sort_sites_per_thread; ++item) {
      const Label label = item * small_sort_threads + threadIdx.x;
      if (label < count) action(item, label);
    }
  };
  for_my_sites([&](unsigned item, Label label) { mine[item] = points[label]; });
  for (std::uint32_t& bin : counts[threadIdx.x]) bin = 0;
  __syncthreads();
  for_my_sites(
      [&](unsigned item, Label) { ranks[item] = atomicAdd(by_bin + bins.bin(mine[item]), 1); });
  __syncthreads();
  Scan(storage).ExclusiveSum(counts[threadIdx.x], counts[threadIdx.x]);
  __syncthreads();
  for_my_sites([&](unsigned item, Label label) {
    sorted[by_bin[bins.bin(mine[item])] + ranks[item]] = {mine[item], label};
  });
  for (unsigned bin = threadIdx.x; bin <= bins.count(); bin += small_sort_threads) {
    starts[bin] = by_bin[bin];
  }
}

}  // namespace voronoi
