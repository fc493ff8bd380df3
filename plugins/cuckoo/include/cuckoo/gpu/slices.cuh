// Many queries to a table that is larger than L2. Each tile of them is sorted by the slice of the
// table that they need. The slices are then visited in turn, so that each is read from memory once,
// and lastly each tile's answers are put back in order. No distribution of queries can overflow
// anything, since a tile stays a tile.
#pragma once

#include <cuckoo/gpu/probe.cuh>
#include <cuckoo/gpu/tile.cuh>

namespace cuckoo::detail {

template <class Key>
struct SlicedQueries {
  std::uint32_t tiles;
  std::uint32_t slices;
  Key* sorted;  // Whole tiles.
  Run* runs;    // Slice by tile.
  std::uint16_t*
      places;  // Of each query in its sorted tile. Null if no answers are to be put back.
};

// The place of a query that is the marker, which is left out of the sorted tile.
inline constexpr std::uint16_t marker_place = 0xFFFF;

template <class Key>
std::size_t slice_shared_bytes(std::uint32_t slices) {
  return Tile<Key>::size * sizeof(Key) + tile_counters(slices) * 4;
}

// Those of eight of a thread's queries.
using Places = Vector<std::uint16_t>;

// A block per tile. `status` may be null.
template <class Key>
__global__ __launch_bounds__(tile_threads, tile_blocks) void sort_by_slice(
    Layout layout, const Key* queries, std::size_t count, SlicedQueries<Key> to, Status* status) {
  Tile<Key> tile;
  const std::size_t begin = std::size_t{blockIdx.x} * tile.size;
  tile.load(queries + begin, count - begin);
  SharedMemory shared;
  Key* sorted = shared.take<Key>(tile.size);
  if (status != nullptr && tile.find_marker(queries + begin, count - begin) < tile.size) {
    note_marker<NoValue>(status, nullptr, 0);
  }
  const Run* runs = tile.count(
      shared.take<std::uint32_t>(tile_counters(to.slices)), to.slices, 1,
      [&](Key key) { return scale(layout.hash(key).first, to.slices); },
      [&](std::size_t slice, Run run) { to.runs[slice * to.tiles + blockIdx.x] = run; });
  tile.sort_into(sorted, runs);
  if (to.places != nullptr) {
#pragma unroll
    for (unsigned item = 0; item < tile.items; item += Places::size) {
      Places places;
#pragma unroll
      for (unsigned part = 0; part < Places::size; ++part) {
        const bool is_marker = tile.keys[item + part] == marker<Key>;
        places.items[part] = is_marker ? marker_place : tile.places[item + part];
      }
      reinterpret_cast<uint4*>(to.places + begin + item * tile_threads)[threadIdx.x] =
          same_bits<uint4>(places);
    }
  }
  __syncthreads();
  copy_together<tile_threads, Tile<Key>::size>(sorted, to.sorted + begin);
}

// 2^lane_bits threads for each run. Row y of the grid has slice y.
template <class Key, class Value, class Action>
__global__ __launch_bounds__(probe_threads) void probe_by_slice(View<Key, Value> table,
                                                                SlicedQueries<Key> queries,
                                                                unsigned lane_bits, Action act) {
  const unsigned thread = blockIdx.x * probe_threads + threadIdx.x;
  const unsigned tile = thread >> lane_bits;
  const unsigned lanes = 1U << lane_bits;
  const Run run =
      tile < queries.tiles ? queries.runs[std::size_t{blockIdx.y} * queries.tiles + tile] : Run{};
  const std::size_t start = std::size_t{tile} * Tile<Key>::size + run.start;
  const auto query = [&](unsigned offset) {
    return offset < run.size ? __ldcs(queries.sorted + start + offset) : marker<Key>;
  };
  unsigned offset = thread & (lanes - 1);
#pragma unroll 1
  for (Key key = query(offset); __any_sync(whole_warp, offset < run.size); offset += lanes) {
    const Key next = query(offset + lanes);
    const std::size_t slot = locate_together<Action::wants_slot>(table, key);
    if (offset < run.size) act(table, start + offset, key, slot);
    key = next;
  }
  act.finish();
}

template <class Key, class T>
__device__ void restore_tile(const Places* places, const T* tile, T for_marker, unsigned size,
                             T* answers) {
#pragma unroll
  for (unsigned item = 0; item < Tile<Key>::items; ++item) {
    const unsigned place = places[item / Places::size].items[item % Places::size];
    const unsigned index = Tile<Key>::index(item);
    if (index < size) answers[index] = place == marker_place ? for_marker : tile[place];
  }
}

// A block per tile.
template <class Key, class Value>
__global__ __launch_bounds__(tile_threads) void restore_order(View<Key, Value> table,
                                                              const std::uint16_t* all_places,
                                                              Answer<Key, Value> sorted,
                                                              std::size_t count,
                                                              Answer<Key, Value> answers) {
  using Shape = Tile<Key>;
  const std::size_t begin = std::size_t{blockIdx.x} * Shape::size;
  const unsigned size = min(count - begin, std::size_t{Shape::size});
  Places places[Shape::items / Places::size];
#pragma unroll
  for (unsigned item = 0; item < Shape::items; item += Places::size) {
    places[item / Places::size] = same_bits<Places>(
        reinterpret_cast<const uint4*>(all_places + begin + item * tile_threads)[threadIdx.x]);
  }
  SharedMemory shared;
  std::uint8_t* found = shared.take<std::uint8_t>(Shape::size);
  Value* values = shared.take<Value>(0);
  copy_together<tile_threads, Shape::size>(sorted.found + begin, found);
  if constexpr (has_values<Value>) {
    if (answers.values != nullptr)
      copy_together<tile_threads, Shape::size>(sorted.values + begin, values);
  }
  __syncthreads();
  restore_tile<Key, std::uint8_t>(places, found, table.has_marker, size, answers.found + begin);
  if constexpr (has_values<Value>) {
    if (answers.values != nullptr)
      restore_tile<Key>(places, values, table.marker_value, size, answers.values + begin);
  }
}

}  // namespace cuckoo::detail
