// The rules with a thread for each boid, for sparse scenes.
#pragma once

#include "rows/bins.cuh"

namespace boids {

constexpr int single_block_size = 128;

// The slots within reach of one boid, as a single sequence. A loop for each row would make every
// thread wait nine times for the longest range in its warp.
class Candidates {
 public:
  using Storage = uint2[3 * 3 + 1][single_block_size];

  __device__ Candidates(Storage& storage, const Bins& bins, Vec3 position)
      : following_(&storage[0][threadIdx.x]) {
    const int y = bins.grid.across.cell(position.y);
    const int z = bins.grid.across.cell(position.z);
    SlotRange ranges[3 * 3];
#pragma unroll
    for (int row = 0; row < 3 * 3; ++row) {
      ranges[row] = bins.grid.within_reach(bins.starts, {position, position}, y + row % 3 - 1,
                                           z + row / 3 - 1);
    }
    uint2* end = following_;
#pragma unroll
    for (const SlotRange range : ranges) {
      if (range.begin == range.end) continue;
      *end = {range.begin, range.end};
      end += single_block_size;
      size_ += range.end - range.begin;
    }
    *end = {bins.boids, bins.boids + padding_slots};
  }

  __device__ std::uint32_t size() const {
    return size_;
  }

  // Goes on into the padding.
  __device__ std::uint32_t next() {
    if (range_.x == range_.y) {
      range_ = *following_;
      following_ += single_block_size;
    }
    return range_.x++;
  }

 private:
  uint2* following_;
  uint2 range_{};
  std::uint32_t size_ = 0;
};

// Three in four candidates are out of range, but in a warp there is nearly always one that is not.
// So a thread first lists its hits, and then sums them. Both passes overlap several loads.
template <int Tests, int Hits, int Capacity>
class HitList {
 public:
  using Storage = std::uint32_t[Capacity + Hits - 1][single_block_size];

  __device__ HitList(Storage& storage, const Bins& bins)
      : bins_(bins), first_(&storage[0][threadIdx.x]), end_(first_) {}

  // Returns how many candidates are left when it is full.
  __device__ int fill(Candidates& candidates, int left, Vec3 position) {
    const float limit = bins_.grid.reach * bins_.grid.reach;
    for (; left > 0 && end_ <= first_ + (Capacity - Tests) * single_block_size; left -= Tests) {
      std::uint32_t slots[Tests];
      float4 others[Tests];
      for (int k = 0; k < Tests; ++k) {
        slots[k] = candidates.next();
        others[k] = bins_.positions[slots[k]];
      }
      for (int k = 0; k < Tests; ++k) {
        if (squared_distance(position, xyz(others[k])) >= limit) continue;
        *end_ = slots[k];
        end_ += single_block_size;
      }
    }
    return left;
  }

  template <class Word>
  __device__ void drain(Neighbourhood<Word>& around) {
    for (int k = 0; k < Hits - 1; ++k) end_[k * single_block_size] = bins_.boids;
#pragma unroll 1
    for (const std::uint32_t* hit = first_; hit < end_; hit += Hits * single_block_size) {
      Boid others[Hits];
      for (int k = 0; k < Hits; ++k) others[k] = bins_.boid_in(hit[k * single_block_size]);
      for (const Boid& other : others) around.meet(other.position, other.velocity);
    }
    end_ = first_;
  }

 private:
  const Bins& bins_;
  std::uint32_t* first_;
  std::uint32_t* end_;
};

template <int Tests, int Hits, int Capacity, int MinBlocks>
__global__ void __launch_bounds__(single_block_size, MinBlocks)
    step_singly(Rules rules, Bins bins, Destination to) {
  using List = HitList<Tests, Hits, Capacity>;
  __shared__ Candidates::Storage candidate_storage;
  __shared__ typename List::Storage hit_storage;
  await_previous_kernel();
  clock_binning(bins, false);
  const std::uint32_t slot = thread_index();
  if (slot >= bins.boids) return;
  const Boid own = bins.boid_in(slot);
  Candidates candidates(candidate_storage, bins, own.position);
  List hits(hit_storage, bins);
  const auto step_with = [&](auto around) {
    for (auto left = static_cast<int>(candidates.size()); left > 0;) {
      left = hits.fill(candidates, left, own.position);
      hits.drain(around);
    }
    deliver(bins, to, slot, around.next(), around.counts());
  };
  if (__any_sync(__activemask(), candidates.size() > most_in_32_bits)) {
    step_with(Neighbourhood<std::uint64_t>(rules, own));
  } else {
    step_with(Neighbourhood<std::uint32_t>(rules, own));
  }
}

}  // namespace boids
