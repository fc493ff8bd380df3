// Sorting a tile of keys into bins in shared memory, so that they leave the block in runs.
#pragma once

#include <cuckoo/gpu/block.cuh>

namespace cuckoo::detail {

inline constexpr unsigned tile_threads = 256;
inline constexpr unsigned tile_blocks = 3;  // On a multiprocessor.

// To a multiple of a power of two.
__device__ inline std::uint32_t round_up(std::uint32_t count, std::uint32_t grain) {
  return (count + grain - 1) & ~(grain - 1);
}

// Where a bin's keys are in the sorted tile.
struct alignas(4) Run {
  std::uint16_t start;
  std::uint16_t size;
};

// A word for each bin, one for the total, and one for each lane to count markers in. Counting them
// is cheaper than a branch around every atomic.
__host__ __device__ inline std::uint32_t tile_counters(std::uint32_t bins) {
  return bins + 1 + 32;
}

// A thread's share of a tile, in registers. `Widest` is the widest type that is sorted with it.
template <class Key, class Widest = Key>
struct Tile {
  static constexpr unsigned items = 128 / sizeof(Widest);
  static constexpr unsigned size = items * tile_threads;

  Key keys[items];              // The marker stands for none.
  std::uint32_t places[items];  // Its counter's offset in bytes, and its rank there: 16 bits each.

  __device__ static unsigned index(unsigned item) { return item * tile_threads + threadIdx.x; }

  __device__ void load(const Key* from, std::size_t count) {
    if (count >= size) {
#pragma unroll
      for (unsigned item = 0; item < items; ++item) keys[item] = __ldcs(from + index(item));
    } else {
#pragma unroll
      for (unsigned item = 0; item < items; ++item) {
        keys[item] = index(item) < static_cast<unsigned>(count) ? from[index(item)] : marker<Key>;
      }
    }
  }

  // Of the `count` keys loaded from `from`, the index of a marker that this thread has, or `size`.
  __device__ unsigned find_marker(const Key* from, std::size_t count) const {
    bool any = false;
#pragma unroll
    for (const Key key : keys) any |= key == marker<Key>;
#pragma unroll 1
    for (unsigned item = 0; any && item < items && index(item) < count; ++item) {
      if (from[index(item)] == marker<Key>) return index(item);
    }
    return size;
  }

  // Finds each bin's run, which starts at a multiple of `grain`, and calls on_run(bin, run) before
  // its last barrier. The runs take the place of the tile_counters() words at `counts`.
  template <class BinOf, class OnRun>
  __device__ const Run* count(std::uint32_t* counts, std::uint32_t bins, std::uint32_t grain,
                              BinOf bin_of, OnRun on_run) {
#pragma unroll 1
    for (unsigned bin = threadIdx.x; bin < tile_counters(bins); bin += tile_threads)
      counts[bin] = 0;
    __syncthreads();
#pragma unroll
    for (unsigned item = 0; item < items; ++item) {
      const std::uint32_t own = bin_of(keys[item]);
      const std::uint32_t bin = keys[item] == marker<Key> ? bins + 1 + threadIdx.x % 32 : own;
      places[item] = (bin * 4 << 16) + increment(counts + bin);
    }
    __syncthreads();
    Run* runs = reinterpret_cast<Run*>(counts);
#pragma unroll 1
    for (unsigned bin = threadIdx.x; bin / 32 * 32 < bins; bin += tile_threads) {
      const std::uint32_t count = bin < bins ? counts[bin] : 0;
      const std::uint32_t through = running_sum(round_up(count, grain));
      const std::uint32_t base = bin % 32 == 31 ? increment(counts + bins, through) : 0;
      const std::uint32_t end = __shfl_sync(whole_warp, base, 31) + through;
      if (bin >= bins) continue;
      const std::uint32_t run = count << 16 | (end - round_up(count, grain));
      counts[bin] = run;
      on_run(bin, same_bits<Run>(run));
    }
    __syncthreads();
    return runs;
  }

  // Afterwards, `places` has each key's index in `sorted`.
  __device__ void sort_into(Key* sorted, const Run* runs) {
#pragma unroll
    for (unsigned item = 0; item < items; ++item) {
      const char* run = reinterpret_cast<const char*>(runs) + (places[item] >> 16);
      places[item] = reinterpret_cast<const Run*>(run)->start + (places[item] & 0xFFFF);
      if (keys[item] != marker<Key>) sorted[places[item]] = keys[item];
    }
  }
};

}  // namespace cuckoo::detail
