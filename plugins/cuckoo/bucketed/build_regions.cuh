// Steps two and three on the GPU: give each region its buckets, and build it on chip.
#pragma once

#include "bucketed/layout.hpp"
#include "bucketed/partition.cuh"
#include "device_status.hpp"

#include <cub/block/block_scan.cuh>

namespace cuckoo {

inline constexpr unsigned region_threads = 1024;

// The shared memory of a block that builds regions of about `typical` buckets.
struct RegionSpace {
  std::uint32_t buckets;
  std::uint32_t queue;  // Even at load 1, only a tenth of the keys find their first bucket full.

  explicit RegionSpace(std::uint32_t typical) : buckets(typical + 72), queue(buckets * 2 + 128) {}
  std::uint32_t bytes() const { return (buckets * (bucket_slots + 1) + queue) * sizeof(Key); }
};

// One block. An overflowing bin, or too few buckets, fails the attempt.
static __global__ __launch_bounds__(region_threads) void lay_out_regions(Layout layout, Bins bins,
                                                                         std::uint32_t* directory,
                                                                         std::uint32_t limit,
                                                                         BuildStatus* status) {
  using Scan = cub::BlockScan<std::uint32_t, region_threads>;
  __shared__ Scan::TempStorage storage;
  const std::uint32_t share = layout.regions / region_threads + 1;
  const std::uint32_t begin = min(threadIdx.x * share, layout.regions);
  const std::uint32_t end = min(begin + share, layout.regions);

  std::uint32_t before = 0;
  bool failed = false;
  for (std::uint32_t region = begin; region < end; ++region) {
    before += buckets_needed(bins.sizes[region]);
    failed |= bins.sizes[region] > bins.capacity;
  }
  std::uint32_t needed = 0;
  Scan(storage).ExclusiveSum(before, before, needed);
  // An empty directory tells the next kernel to do nothing.
  failed = __syncthreads_or(failed || needed > layout.buckets);
  for (std::uint32_t region = begin; region < end; ++region) {
    directory[region] = failed ? 0 : layout.region_start(region, before, needed);
    before += buckets_needed(bins.sizes[region]);
  }
  if (threadIdx.x == 0) directory[layout.regions] = failed ? 0 : layout.buckets;
  if (threadIdx.x == 0 && failed) status->longest_chain = limit + 1;
}

struct AtomicAccess {
  __device__ static std::uint32_t increment(std::uint32_t* counter) {
    return atomicAdd(counter, 1);
  }
  __device__ static Key exchange(Key* slot, Key key) { return atomicExch(slot, key); }
};

// A block per region.
static __global__ __launch_bounds__(region_threads) void fill_regions(
    Layout layout, Bins bins, const std::uint32_t* directory, RegionSpace space, uint4* table,
    std::uint32_t limit, BuildStatus* status) {
  extern __shared__ uint4 shared[];
  __shared__ std::uint32_t queued;
  __shared__ std::uint32_t longest;
  const std::uint32_t first_bucket = directory[blockIdx.x];
  const std::uint32_t size = directory[blockIdx.x + 1] - first_bucket;
  if (size == 0 || size > space.buckets) {
    if (threadIdx.x == 0) atomicMax(&status->longest_chain, limit + 1);
    return;
  }
  Key* slots = reinterpret_cast<Key*>(shared);
  const Region<AtomicAccess> region{layout, size, slots, slots + space.buckets * bucket_slots};
  Key* queue = region.counts + space.buckets;
  constexpr unsigned vectors_per_bucket = bucket_slots / 4;
  const unsigned vectors = size * vectors_per_bucket;

  for (unsigned index = threadIdx.x; index < vectors; index += region_threads) {
    shared[index] = {empty_slot, empty_slot, empty_slot, empty_slot};
  }
  for (unsigned index = threadIdx.x; index < size; index += region_threads)
    region.counts[index] = 0;
  if (threadIdx.x == 0) queued = longest = 0;
  __syncthreads();

  // First buckets, with several loads in flight.
  constexpr unsigned in_flight = 8;
  const Key* keys = bins.keys + blockIdx.x * bins.capacity;
  const std::uint32_t count = bins.sizes[blockIdx.x];
  for (unsigned from = threadIdx.x; from < count; from += in_flight * region_threads) {
    Key mine[in_flight];
#pragma unroll
    for (unsigned item = 0; item < in_flight; ++item) {
      const unsigned index = from + item * region_threads;
      mine[item] = index < count ? __ldcs(keys + index) : empty_slot;
    }
#pragma unroll
    for (const Key key : mine) {
      if (key == empty_slot || region.try_first_bucket(key)) continue;
      const std::uint32_t place = atomicAdd(&queued, 1);
      if (place < space.queue) queue[place] = key;
    }
  }
  __syncthreads();

  // Second buckets, and evictions.
  std::uint32_t chain = queued > space.queue ? limit + 1 : 0;
  for (unsigned index = threadIdx.x; index < queued && chain <= limit; index += region_threads) {
    chain = max(chain, region.place_overflow(queue[index], limit));
  }
  if (chain > 0) atomicMax(&longest, chain);
  __syncthreads();

  uint4* destination = table + std::size_t{first_bucket} * vectors_per_bucket;
  for (unsigned index = threadIdx.x; index < vectors; index += region_threads) {
    destination[index] = shared[index];
  }
  if (threadIdx.x == 0 && longest > 0) atomicMax(&status->longest_chain, longest);
}

}  // namespace cuckoo
