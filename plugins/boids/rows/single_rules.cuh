// The rules with a thread for each boid, outside crowds. What limits it is how many cache lines
// the threads of a warp read at once, so they walk the rows in step, and read codes, not boids.
#pragma once

#include "rows/crowds.cuh"

namespace boids {

constexpr int single_block_size = 128;

// Three in four candidates are out of range, but in a warp there is nearly always one that is not.
// So a thread first marks those that may be near, a bit for each, and then sums them.
class ShortList {
 public:
  static constexpr std::uint32_t longest_range = 32;

  // Bit k stands for the slot `last` - k.
  struct alignas(8) Marks {
    std::uint32_t last, bits;
  };
  using Storage = Marks[rows_around + 1][single_block_size];

  __device__ ShortList(Storage& storage, const Bins& bins, Vec3 position)
      : bins_(bins), code_(bins.coarse.of(position)), first_(&storage[0][threadIdx.x]) {}

  // Most ranges are short: reading past the end costs less than waiting to see where that is.
  __device__ Marks near_in(SlotRange range) const {
    std::uint32_t slot = range.begin;
    std::uint32_t bits = 0;
    screen<8>(slot, bits);
#pragma unroll 1
    while (slot < range.end) screen<4>(slot, bits);
    return {range.end - 1, bits >> (slot - range.end)};
  }

  __device__ void add(Marks marks) {
    *end_ = marks;
    if (marks.bits != 0) end_ += single_block_size;
    size_ += __popc(marks.bits);
  }

  template <class Word>
  __device__ void meet_all(Neighbourhood<Word>& around) {
    constexpr int boids_at_once = 2;
    *end_ = {bins_.padding, 1};  // Padding, for an odd number.
    const Marks* next = first_;
    Marks marks{0, 0};
#pragma unroll 1
    for (int left = size_; left > 0; left -= boids_at_once) {
      Boid others[boids_at_once];
      for (Boid& other : others) {
        if (marks.bits == 0) {
          marks = *next;
          next += single_block_size;
        }
        const std::uint32_t bit = highest_bit(marks.bits);
        marks.bits ^= 1U << bit;
        other = bins_.boid_in(marks.last - bit);
      }
      for (const Boid& other : others) around.meet_without_branches(other);
    }
  }

 private:
  __device__ static std::uint32_t highest_bit(std::uint32_t bits) {
    std::uint32_t bit;
    asm("bfind.u32 %0, %1;" : "=r"(bit) : "r"(bits));
    return bit;
  }

  template <int Count>
  __device__ void screen(std::uint32_t& slot, std::uint32_t& bits) const {
    const std::uint32_t* codes = bins_.codes + slot;
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      bits = __funnelshift_l(bins_.coarse.excess(code_, __ldg(codes + k)), bits, 1);  // Its sign.
    }
    slot += Count;
  }

  const Bins& bins_;
  std::uint32_t code_;
  Marks* first_;
  Marks* end_ = first_;
  int size_ = 0;
};

__global__ void __launch_bounds__(single_block_size, 8)
    step_singly(const __grid_constant__ Rules rules, const __grid_constant__ Bins bins,
                const __grid_constant__ Destination to) {
  static_assert(rows_around * ShortList::longest_range <= most_in_32_bits);
  __shared__ ShortList::Storage storage;
  await_previous_kernel();
  bins.clock.stop();
  const std::uint32_t slot = thread_index();
  const unsigned active = __ballot_sync(whole_warp, slot < bins.boids);
  if (slot >= bins.boids) return;
  const Vec3 position = xyz(bins.positions[slot]);
  const CellsAround cells = bins.grid.around(position);
  SlotRange ranges[rows_around];
  std::uint32_t longest = 0;
#pragma unroll
  for (int row = 0; row < rows_around; ++row) {
    ranges[row] = bins.slots_of(cells.of_row[row]);
    longest = max(longest, ranges[row].end - ranges[row].begin);
  }
  const unsigned crowded = __ballot_sync(active, longest > ShortList::longest_range);
  if (crowded != 0 && (hand_over_crowds(bins, position, active, crowded) >> lane_index() & 1) != 0)
    return;

  // The boid itself needs no look-up, unless its range holds its copy.
  const SlotRange middle = ranges[rows_around / 2];
  const bool meets_itself = middle.begin <= slot && slot < middle.end;
  ShortList list(storage, bins, position);
#pragma unroll
  for (int row = 0; row < rows_around; ++row) {
    ShortList::Marks marks = list.near_in(ranges[row]);
    if (row == rows_around / 2 && meets_itself) marks.bits &= ~(1U << (marks.last - slot));
    list.add(marks);
  }
  const std::uint32_t id = bins.id_in(slot);
  const Boid own{position, xyz(bins.velocities[slot])};
  Neighbourhood<std::uint32_t> around(rules, own);
  if (meets_itself) around.meet_without_branches(own);
  list.meet_all(around);
  deliver(bins, to, slot, id, around.next(), around.counts());
}

}  // namespace boids
