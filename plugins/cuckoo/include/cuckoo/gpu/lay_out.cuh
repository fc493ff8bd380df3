// Step two of a bulk insertion into an empty table: give each region its buckets.
#pragma once

#include <cuckoo/gpu/block.cuh>
#include <cuckoo/gpu/plan.hpp>

namespace cuckoo::detail {

// A warp for each coarse bin from `first_coarse` on. The sizes of all bins are given, but only
// those of the coarse bins, and of the regions in this one, need be known yet.
static __global__ void lay_out_regions(Layout layout, PartitionPlan plan,
                                       std::uint32_t first_coarse, const BinSize* coarse_sizes,
                                       const BinSize* region_sizes, std::uint32_t* directory,
                                       Status* status) {
  if (status->overflowed) return;
  const std::uint32_t coarse = first_coarse + blockIdx.x;
  const std::uint32_t first = coarse * plan.fine_bins;
  const std::uint32_t regions = min(plan.fine_bins, layout.regions - first);
  std::size_t keys_before = 0;
  std::size_t keys = 0;
  for (std::uint32_t bin = threadIdx.x; bin < plan.coarse_bins; bin += 32) {
    keys += coarse_sizes[bin].keys;
    keys_before += bin < coarse ? coarse_sizes[bin].keys : 0;
  }
  keys_before = warp_sum(keys_before);
  const std::size_t spare = std::size_t{layout.buckets} * bucket_slots - warp_sum(keys);
  const auto bucket_at = [&](std::size_t keys_so_far, std::uint32_t region) {
    return (keys_so_far + share_of(spare, region, layout.regions)) / bucket_slots;
  };
  const std::uint32_t start = bucket_at(keys_before, first);
  const std::uint32_t end = bucket_at(keys_before + coarse_sizes[coarse].keys, first + regions);

  const std::uint32_t from = regions * threadIdx.x / 32;
  const std::uint32_t to = regions * (threadIdx.x + 1) / 32;
  std::uint32_t mine = 0;
  for (std::uint32_t region = from; region < to; ++region) {
    mine += buckets_needed(region_sizes[first + region].keys);
  }
  const std::uint32_t needed = warp_sum(mine);
  std::uint32_t before = running_sum(mine) - mine;
  if (needed > end - start) {
    status->misfit = 1;
    return;
  }
  if (threadIdx.x == 0 && coarse == 0) directory[0] = 0;
  for (std::uint32_t region = from; region < to; ++region) {
    before += buckets_needed(region_sizes[first + region].keys);
    directory[first + region + 1] =
        start + before + share_of(end - start - needed, region + 1, regions);
  }
}

static __global__ void lay_out_evenly(Layout layout, std::uint32_t* directory) {
  const std::uint32_t region = blockIdx.x * blockDim.x + threadIdx.x;
  if (region <= layout.regions)
    directory[region] = share_of(layout.buckets, region, layout.regions);
}

}  // namespace cuckoo::detail
