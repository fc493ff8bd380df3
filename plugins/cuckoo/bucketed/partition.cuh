// Step one on the GPU: move each key to its region's bin.
#pragma once

#include "bucketed/layout.hpp"
#include "device_status.hpp"

#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>

namespace cuckoo {

// Every bin has the same room, so no pass is needed to count first. A bin's size may exceed that
// room: its contents are then void, and the attempt fails.
struct Bins {
  Key* keys;  // Followed by a tile of padding, for an overflowing bin to write into.
  std::uint32_t* sizes;
  std::uint32_t capacity;
};

inline constexpr unsigned partition_keys_per_thread = 16;
inline constexpr unsigned partition_max_threads = 1024;

// Takes `count` places from a counter in shared memory, with one atomic for the whole warp.
__device__ inline std::uint32_t reserve_together(std::uint32_t* counter, std::uint32_t count) {
  namespace cg = cooperative_groups;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const std::uint32_t through = cg::inclusive_scan(warp, count);
  const std::uint32_t base = warp.thread_rank() == 31 ? atomicAdd(counter, through) : 0;
  return warp.shfl(base, 31) + through - count;
}

// A block groups a tile of keys by region in shared memory, so that it writes runs and not single
// keys. It handles `window` regions from `first_region` on, and has two words for each after the
// tile.
static __global__ __launch_bounds__(partition_max_threads) void partition_keys(
    Layout layout, const Key* keys, std::size_t count, std::uint32_t first_region,
    std::uint32_t window, Bins bins, BuildStatus* status) {
  extern __shared__ uint4 shared[];
  __shared__ std::uint32_t grouped_count;
  const unsigned tile = blockDim.x * partition_keys_per_thread;
  Key* grouped = reinterpret_cast<Key*>(shared);
  std::uint32_t* starts = grouped + tile;  // First each region's count, then its place in the tile.
  std::uint32_t* shifts = starts + window;  // From that place to its place in the bins.

  Key mine[partition_keys_per_thread];
  const std::size_t base = std::size_t{blockIdx.x} * tile + threadIdx.x;
#pragma unroll
  for (unsigned item = 0; item < partition_keys_per_thread; ++item) {
    const std::size_t index = base + item * blockDim.x;
    mine[item] = index < count ? __ldcs(keys + index) : empty_slot;
  }
  for (unsigned region = threadIdx.x; region < window; region += blockDim.x) starts[region] = 0;
  if (threadIdx.x == 0) grouped_count = 0;
  __syncthreads();

  // Count, which also ranks each key within its region.
  constexpr std::uint32_t left_out = ~0U;
  std::uint32_t places[partition_keys_per_thread];  // Region and rank, 16 bits each.
#pragma unroll
  for (unsigned item = 0; item < partition_keys_per_thread; ++item) {
    const std::uint32_t region = layout.region(mine[item]) - first_region;
    places[item] = left_out;
    if (mine[item] == empty_slot) {
      if (base + item * blockDim.x < count) status->has_marker = 1;
    } else if (region < window) {
      places[item] = region << 16 | atomicAdd(starts + region, 1);
    }
  }
  __syncthreads();

  // Reserve room for each region, in the tile and in its bin.
  for (unsigned from = 0; from < window; from += blockDim.x) {
    const unsigned region = from + threadIdx.x;
    const std::uint32_t size = region < window ? starts[region] : 0;
    const std::uint32_t used = size > 0 ? atomicAdd(bins.sizes + first_region + region, size) : 0;
    const std::uint32_t start = reserve_together(&grouped_count, size);
    if (size == 0) continue;
    starts[region] = start;
    shifts[region] = (first_region + region) * bins.capacity + min(used, bins.capacity) - start;
  }
  __syncthreads();

#pragma unroll
  for (unsigned item = 0; item < partition_keys_per_thread; ++item) {
    const std::uint32_t place = places[item];
    if (place != left_out) grouped[starts[place >> 16] + (place & 0xFFFF)] = mine[item];
  }
  __syncthreads();

  for (unsigned index = threadIdx.x; index < grouped_count; index += blockDim.x) {
    const Key key = grouped[index];
    bins.keys[shifts[layout.region(key) - first_region] + index] = key;
  }
}

}  // namespace cuckoo
