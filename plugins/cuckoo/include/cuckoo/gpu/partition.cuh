// Step one of a bulk insertion: move each key to its region's bin, in one pass or two.
#pragma once

#include <cuckoo/bucket.hpp>
#include <cuckoo/gpu/plan.hpp>
#include <cuckoo/gpu/tile.cuh>
#include <cuckoo/layout.hpp>

namespace cuckoo::detail {

// Every bin has the same room, so no pass is needed to count first.
template <class Key, class Value>
struct Bins {
  Key* keys;
  Value* values;
  BinSize* sizes;
  std::uint32_t capacity;

  __host__ __device__ Bins from(std::uint32_t bin) const {
    const std::size_t start = std::size_t{bin} * capacity;
    return {keys + start, has_values<Value> ? values + start : values, sizes + bin, capacity};
  }

  // Nothing, if the bin has overflowed.
  __device__ Batch<Key, Value> contents(std::uint32_t bin) const {
    const Bins rest = from(bin);
    return {rest.keys, rest.values, rest.sizes->length <= capacity ? rest.sizes->length : 0};
  }
};

// A key goes to bin (region >> shift) & mask, of `bins`.
struct Split {
  Layout layout;
  std::uint32_t shift;
  std::uint32_t mask;
  std::uint32_t bins;
  std::uint32_t grain;          // See PartitionPlan.
  bool sieve;                   // Drop most copies of frequent keys, which overflow their bins.
  bool marker_is_key;           // Otherwise it is a gap in the batch.
  std::uint32_t lane_bits = 0;  // 2^lane_bits threads copy a run.
};

template <class Key, class Value>
using Widest = std::conditional_t<(sizeof(Value) > sizeof(Key)), Value, Key>;

template <class Key, class Value>
using EntryTile = Tile<Key, Widest<Key, Value>>;

template <class Key, class Value>
std::size_t split_shared_bytes(const Split& split) {
  const std::size_t entries = EntryTile<Key, Value>::size + split.bins * (split.grain - 1);
  return entries * sizeof(Widest<Key, Value>) + (split.bins + tile_counters(split.bins)) * 4;
}

// True only if another thread has come before with the same key, and mostly then.
template <class Key>
__device__ bool just_seen(Key* seen, unsigned size, Hash hash, Key key) {
  return exchange(seen + scale(hash.second, size), key) == key;
}

inline constexpr std::uint32_t no_room = ~0U;

template <class T>
__device__ void write_runs(const T* sorted, const Run* runs, const std::uint32_t* offsets,
                           const Split& split, T* bins, std::uint32_t capacity) {
  const unsigned lanes = 1U << split.lane_bits;
#pragma unroll 1
  for (unsigned bin = threadIdx.x >> split.lane_bits; bin < split.bins;
       bin += tile_threads >> split.lane_bits) {
    const Run run = runs[bin];
    const unsigned vectors = round_up(run.size, split.grain) / Vector<T>::size;
    const auto* from = reinterpret_cast<const uint4*>(sorted + run.start);
    auto* to = reinterpret_cast<uint4*>(bins + std::size_t{bin} * capacity + offsets[bin]);
    if (offsets[bin] == no_room) continue;
#pragma unroll 1
    for (unsigned index = threadIdx.x & (lanes - 1); index < vectors; index += lanes) {
      __stcs(to + index, from[index]);
    }
  }
}

// Returns where the run goes in its bin.
__device__ inline std::uint32_t reserve_run(BinSize* size, std::uint32_t keys,
                                            std::uint32_t grain) {
  if (keys == 0) return 0;
  const auto both = same_bits<unsigned long long>(BinSize{round_up(keys, grain), keys});
  return same_bits<BinSize>(atomicAdd(reinterpret_cast<unsigned long long*>(size), both)).length;
}

// A block per tile. With `coarse`, row y of the grid splits its bin y, and `batch` is unused.
template <class Key, class Value>
__global__ __launch_bounds__(tile_threads,
                             tile_blocks) void split_into_bins(Batch<Key, Value> batch,
                                                               Bins<Key, Value> coarse, Split split,
                                                               Bins<Key, Value> bins,
                                                               Status* status) {
  EntryTile<Key, Value> tile;
  if (coarse.sizes != nullptr) {
    batch = coarse.contents(blockIdx.y);
    if (status->overflowed_first != 0) return;
  }
  if (std::size_t{blockIdx.x} * tile.size >= batch.size) return;
  batch = batch.from(std::size_t{blockIdx.x} * tile.size);
  tile.load(batch.keys, batch.size);

  SharedMemory shared;
  void* sorted = shared.take<Widest<Key, Value>>(tile.size + split.bins * (split.grain - 1));
  Key* sorted_keys = static_cast<Key*>(sorted);
  std::uint32_t* offsets = shared.take<std::uint32_t>(split.bins);
  std::uint32_t* counts = shared.take<std::uint32_t>(tile_counters(split.bins));

  if (split.marker_is_key) {
    const unsigned index = tile.find_marker(batch.keys, batch.size);
    if (index < tile.size) note_marker(status, batch.values, index);
  }
  if (split.sieve) {
    fill_with_ones<tile_threads>(sorted_keys, tile.size);
    __syncthreads();
#pragma unroll
    for (Key& key : tile.keys) {
      if (key != marker<Key> && just_seen(sorted_keys, tile.size, split.layout.hash(key), key)) {
        key = marker<Key>;
      }
    }
  }

  const auto bin_of = [&](Key key) {
    return split.layout.region(split.layout.hash(key)) >> split.shift & split.mask;
  };
  const auto mark_gaps = [&](unsigned /*bin*/, Run run) {
    const unsigned end = round_up(run.size, split.grain);
#pragma unroll 1
    for (unsigned index = run.size / 4 * 4; index < end; index += Vector<Key>::size) {
      *reinterpret_cast<uint4*>(sorted_keys + run.start + index) = {~0U, ~0U, ~0U, ~0U};
    }
  };
  const Run* runs = tile.count(counts, split.bins, split.grain, bin_of, mark_gaps);

  const Bins<Key, Value> to = bins.from(blockIdx.y * split.bins);
  const auto reserve = [&](unsigned bin) {
    return reserve_run(to.sizes + bin, bin < split.bins ? runs[bin].size : 0, split.grain);
  };
  const std::uint32_t early = reserve(threadIdx.x);  // Sorting hides its latency.
  tile.sort_into(sorted_keys, runs);
#pragma unroll 1
  for (unsigned bin = threadIdx.x; bin < split.bins; bin += tile_threads) {
    const std::uint32_t offset = bin == threadIdx.x ? early : reserve(bin);
    const bool fits = std::size_t{offset} + runs[bin].size <= to.capacity;
    offsets[bin] = fits ? offset : no_room;
    if (!fits) status->overflowed = 1;
    if (!fits && coarse.sizes == nullptr) status->overflowed_first = 1;
  }
  __syncthreads();
  write_runs(sorted_keys, runs, offsets, split, to.keys, to.capacity);

  if constexpr (has_values<Value>) {
    Value values[tile.items];
#pragma unroll
    for (unsigned item = 0; item < tile.items; ++item) {
      const bool is_key = tile.keys[item] != marker<Key>;
      values[item] = is_key ? batch.values[tile.index(item)] : Value{};
      if (!is_key) tile.places[item] = no_room;
    }
    __syncthreads();
    Value* sorted_values = static_cast<Value*>(sorted);
#pragma unroll
    for (unsigned item = 0; item < tile.items; ++item) {
      if (tile.places[item] != no_room) sorted_values[tile.places[item]] = values[item];
    }
    __syncthreads();
    write_runs(sorted_values, runs, offsets, split, to.values, to.capacity);
  }
}

}  // namespace cuckoo::detail
