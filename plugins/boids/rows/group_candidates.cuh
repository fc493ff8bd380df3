#pragma once

#include "rows/bins.cuh"

#include <cub/warp/warp_scan.cuh>

namespace boids {

// The slots within reach of a group's box, as a single sequence that is dealt out to the lanes.
class GroupCandidates {
 public:
  __device__ GroupCandidates(uint2 (&scratch)[warp_size], const Bins& bins, Vec3 member,
                             const Box& box) {
    const int lane = lane_index();
    SlotRange range{0, 0};
    if (lane < 5 * 5) {
      range =
          bins.grid.within_reach(bins.starts, box, bins.grid.across.cell(member.y) + lane % 5 - 2,
                                 bins.grid.across.cell(member.z) + lane / 5 - 2);
    }
    if (lane == warp_size - 1) range = {bins.boids, bins.boids + padding_slots};
    cub::WarpScan<std::uint32_t>::TempStorage unused;
    std::uint32_t before = 0;
    cub::WarpScan<std::uint32_t>(unused).ExclusiveSum(range.end - range.begin, before);
    size_ = __shfl_sync(whole_warp, before, warp_size - 1);
    // Lane k takes over the k-th range that is not empty.
    const unsigned occupied = __ballot_sync(whole_warp, range.begin != range.end);
    if (range.begin != range.end) {
      scratch[__popc(occupied & ((1U << lane) - 1))] = {before, range.begin - before};
    }
    __syncwarp();
    range_ = lane < __popc(occupied) ? scratch[lane] : uint2{~0U, 0};
  }

  __device__ std::uint32_t size() const { return size_; }

  // This lane's slot among the next 32, which may be in the padding.
  __device__ std::uint32_t next() {
    const int lane = lane_index();
    const unsigned starts_here =
        __reduce_or_sync(whole_warp, __funnelshift_lc(0, 1, range_.x - dealt_));
    const int range = last_range_ + __popc(starts_here & ((2U << lane) - 1));
    const std::uint32_t slot = dealt_ + lane + __shfl_sync(whole_warp, range_.y, range);
    last_range_ += __popc(starts_here);
    dealt_ += warp_size;
    return slot;
  }

 private:
  uint2 range_;  // Its place in the sequence, and what to add to a place for the slot.
  std::uint32_t size_;
  std::uint32_t dealt_ = 0;
  int last_range_ = -1;
};

}  // namespace boids
