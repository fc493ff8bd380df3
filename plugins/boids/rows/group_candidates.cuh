#pragma once

#include "rows/bins.cuh"

#include <cub/warp/warp_scan.cuh>

namespace boids {

// Before Ampere, no one instruction does these.
#if __CUDA_ARCH__ >= 800
__device__ inline unsigned warp_or(unsigned bits) {
  return __reduce_or_sync(whole_warp, bits);
}

__device__ inline int warp_max(int value) {
  return __reduce_max_sync(whole_warp, value);
}
#else
__device__ inline unsigned warp_or(unsigned bits) {
  for (int apart = 1; apart < warp_size; apart *= 2)
    bits |= __shfl_xor_sync(whole_warp, bits, apart);
  return bits;
}

__device__ inline int warp_max(int value) {
  for (int apart = 1; apart < warp_size; apart *= 2)
    value = max(value, __shfl_xor_sync(whole_warp, value, apart));
  return value;
}
#endif

// Of the warp's boids.
__device__ inline Box warp_box(Vec3 p) {
  // Between a float's bits and an integer of the same order, either way.
  const auto reordered = [](int bits) { return bits ^ (bits >> 31 & 0x7FFFFFFF); };
  const auto highest = [&](float value) {
    return __int_as_float(reordered(warp_max(reordered(__float_as_int(value)))));
  };
  return {{-highest(-p.x), -highest(-p.y), -highest(-p.z)},
          {highest(p.x), highest(p.y), highest(p.z)}};
}

// The slots within reach of a group's box, as a single sequence that is dealt out to the lanes.
class GroupCandidates {
 public:
  __device__ GroupCandidates(uint2 (&scratch)[warp_size], const Bins& bins, Vec3 member,
                             const Box& box) {
    const int lane = lane_index();
    SlotRange range{0, 0};
    if (lane < 5 * 5) {
      range = bins.slots_of(bins.grid.within_reach(box, bins.grid.row_of(member.y) + lane % 5 - 2,
                                                   bins.grid.row_of(member.z) + lane / 5 - 2));
    }
    if (lane == warp_size - 1) range = {bins.padding, bins.padding + padding_slots};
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

  // Leaves only one of several equal shares, which may be empty.
  __device__ void keep_share(std::uint32_t share, std::uint32_t shares) {
    const std::uint32_t each = (size_ / (shares * warp_size) + 1) * warp_size;
    dealt_ = min(share * each, size_);
    size_ = min(each, size_ - dealt_);
    last_range_ = __popc(__ballot_sync(whole_warp, range_.x < dealt_)) - 1;
  }

  // This lane's slot among the next 32, which may be in the padding.
  __device__ std::uint32_t next() {
    const int lane = lane_index();
    const unsigned starts_here = warp_or(__funnelshift_lc(0, 1, range_.x - dealt_));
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
