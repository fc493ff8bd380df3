// The rules with a thread for each boid, for sparse scenes. What limits it is how many cache lines
// the threads of a warp read at once, so they walk the rows in step, and read codes, not boids.
#pragma once

#include "rows/bins.cuh"

namespace boids {

constexpr int single_block_size = 128;
constexpr int rows_around = 3 * 3;

__device__ inline SlotRange row_around(const Bins& bins, Vec3 position, int row) {
  return bins.grid.within_reach(bins.starts, {position, position},
                                bins.grid.across.cell(position.y) + row % 3 - 1,
                                bins.grid.across.cell(position.z) + row / 3 - 1);
}

// Three in four candidates are out of range, but in a warp there is nearly always one that is not.
// So a thread first lists those that may be near, and then sums them.
class ShortList {
 public:
  static constexpr int capacity = 32;
  static constexpr int codes_at_once = 4;
  static constexpr int boids_at_once = 2;
  using Storage = std::uint32_t[capacity + codes_at_once][single_block_size];

  __device__ ShortList(Storage& storage, const Bins& bins)
      : bins_(bins), column_(&storage[0][threadIdx.x]) {}

  __device__ void add_near(SlotRange range, std::uint32_t own_code) {
#pragma unroll 1
    for (std::uint32_t slot = range.begin; slot < range.end; slot += codes_at_once) {
      const std::uint32_t* next = bins_.codes + slot;
      std::uint32_t codes[codes_at_once];
      for (int k = 0; k < codes_at_once; ++k) codes[k] = next[k];
      for (int k = 0; k < codes_at_once; ++k) {
        if ((slot + k < range.end) & bins_.coarse.may_be_near(own_code, codes[k])) {
          entry(end_) = slot + k;
          end_ += entry_bytes;
        }
      }
      end_ = min(end_, capacity * entry_bytes);
    }
  }

  __device__ bool overflowed() const {
    return end_ == capacity * entry_bytes;
  }

  __device__ void meet_all(Neighbourhood<std::uint32_t>& around) {
    for (int k = 0; k < boids_at_once - 1; ++k) entry(end_ + k * entry_bytes) = bins_.boids;
#pragma unroll 1
    for (int at = 0; at < end_; at += boids_at_once * entry_bytes) {
      Boid others[boids_at_once];
      for (int k = 0; k < boids_at_once; ++k)
        others[k] = bins_.boid_in(entry(at + k * entry_bytes));
      for (const Boid& other : others) around.meet(other.position, other.velocity);
    }
  }

 private:
  static constexpr int entry_bytes = single_block_size * sizeof(std::uint32_t);

  __device__ std::uint32_t& entry(int offset) const {
    return *reinterpret_cast<std::uint32_t*>(reinterpret_cast<char*>(column_) + offset);
  }

  const Bins& bins_;
  std::uint32_t* column_;
  int end_ = 0;
};

// Not inlined, so that the usual case keeps its registers.
template <class Word>
__device__ __noinline__ void step_in_crowd(const Rules& rules, const Bins& bins,
                                           const Destination& to, std::uint32_t slot) {
  const Boid own = bins.boid_in(slot);
  Neighbourhood<Word> around(rules, own);
#pragma unroll 1
  for (int row = 0; row < rows_around; ++row) {
    const SlotRange range = row_around(bins, own.position, row);
#pragma unroll 2
    for (std::uint32_t other = range.begin; other < range.end; ++other) {
      around.meet(xyz(bins.positions[other]), xyz(bins.velocities[other]));
    }
  }
  deliver(bins, to, slot, around.next(), around.counts());
}

__global__ void __launch_bounds__(single_block_size, 8)
    step_singly(const __grid_constant__ Rules rules, const __grid_constant__ Bins bins,
                const __grid_constant__ Destination to) {
  __shared__ ShortList::Storage storage;
  await_previous_kernel();
  clock_binning(bins, false);
  const std::uint32_t slot = thread_index();
  const unsigned active = __ballot_sync(whole_warp, slot < bins.boids);
  if (slot >= bins.boids) return;
  const Vec3 position = xyz(bins.positions[slot]);
  SlotRange ranges[rows_around];
  std::uint32_t candidates = 0;
#pragma unroll
  for (int row = 0; row < rows_around; ++row) {
    ranges[row] = row_around(bins, position, row);
    candidates += ranges[row].end - ranges[row].begin;
  }
  if (__any_sync(active, candidates > most_in_32_bits)) {
    return step_in_crowd<std::uint64_t>(rules, bins, to, slot);
  }
  if (__any_sync(active, candidates > 4 * ShortList::capacity)) {
    return step_in_crowd<std::uint32_t>(rules, bins, to, slot);
  }
  ShortList list(storage, bins);
  const std::uint32_t code = bins.coarse.of(position);
#pragma unroll
  for (const SlotRange range : ranges) list.add_near(range, code);
  if (__any_sync(active, list.overflowed())) {
    return step_in_crowd<std::uint32_t>(rules, bins, to, slot);
  }
  Neighbourhood<std::uint32_t> around(rules, {position, xyz(bins.velocities[slot])});
  list.meet_all(around);
  deliver(bins, to, slot, around.next(), around.counts());
}

}  // namespace boids
