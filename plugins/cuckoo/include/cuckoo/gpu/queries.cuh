// GpuTable::find and erase.
#pragma once

#include <cuckoo/gpu/launch.cuh>
#include <cuckoo/gpu/plan.hpp>
#include <cuckoo/gpu/slices.cuh>
#include <cuckoo/gpu_table.hpp>

namespace cuckoo {
namespace detail {

template <class Key, class Value>
struct SliceMemory {
  SlicedQueries<Key> queries;
  Answer<Key, Value> answers;  // In the sorted order.

  SliceMemory(Scratch& scratch, std::size_t count, std::uint32_t slices) {
    const std::uint32_t tiles = blocks_for(count, Tile<Key>::size);
    const std::size_t padded = std::size_t{tiles} * Tile<Key>::size;
    scratch.arrange([&](Scratch::Cutter& cutter) {
      queries = {tiles, slices, cutter.take<Key>(padded),
                 cutter.take<Run>(std::size_t{tiles} * slices), cutter.take<std::uint16_t>(padded)};
      answers = {cutter.take<std::uint8_t>(padded), cutter.take<Value>(padded)};
    });
  }
};

template <class Key, class Value, class Action>
void probe_sliced(const View<Key, Value>& table, std::span<const Key> queries,
                  const SlicedQueries<Key>& sliced, Action act, Status* status,
                  cudaStream_t stream) {
  launch(sort_by_slice<Key>, sliced.tiles, tile_threads, slice_shared_bytes<Key>(sliced.slices),
         stream, table.layout, queries.data(), queries.size(), sliced, status);
  // Enough threads for one slice to fill the GPU, so that few slices are in use at once.
  const unsigned lane_bits =
      std::bit_width(std::clamp((1U << 19) / sliced.tiles, 8U, probe_threads)) - 1;
  launch(probe_by_slice<Key, Value, Action>,
         {blocks_for(sliced.tiles, probe_threads >> lane_bits), sliced.slices}, probe_threads, 0,
         stream, table, sliced, lane_bits, act);
}

template <class Key, class Value, class Action>
void probe_unsorted(const View<Key, Value>& table, std::span<const Key> queries, Action act,
                    cudaStream_t stream) {
  launch(probe_in_order<Key, Value, Action>, blocks_for(queries.size(), probe_threads),
         probe_threads, 0, stream, table, queries.data(), queries.size(), act);
}

}  // namespace detail

template <class Key, class Value>
void GpuTable<Key, Value>::find(std::span<const Key> queries, std::span<std::uint8_t> found,
                                std::span<Value> values) {
  using namespace detail;
  check_same_size(queries.size(), found.size(), "flags");
  if (!values.empty()) check_same_size(queries.size(), values.size(), "values");
  wipe_if_cleared();
  const cudaStream_t stream = options_.stream;
  const std::uint32_t slices = slices_for(queries.size());
  if (slices == 1) {
    const Answer<Key, Value> answers{found.data(), values.empty() ? nullptr : values.data()};
    return probe_unsorted(view_, queries, answers, stream);
  }
  SliceMemory<Key, Value> memory(scratch_, queries.size(), slices);
  if (values.empty()) memory.answers.values = nullptr;
  probe_sliced(view_, queries, memory.queries, memory.answers, nullptr, stream);
  const auto restore = [&](const auto* sorted, auto for_marker, auto* answers) {
    using T = decltype(for_marker);
    launch(restore_order<Key, T>, memory.queries.tiles, tile_threads, Tile<Key>::size * sizeof(T),
           stream, memory.queries.places, sorted, for_marker, queries.size(), answers);
  };
  restore(memory.answers.found, static_cast<std::uint8_t>(view_.has_marker), found.data());
  if constexpr (has_values<Value>) {
    if (!values.empty()) restore(memory.answers.values, view_.marker_value, values.data());
  }
}

template <class Key, class Value>
std::size_t GpuTable<Key, Value>::erase(std::span<const Key> keys) {
  using namespace detail;
  wipe_if_cleared();
  const std::size_t before = size();
  // Values can stay where they are, and the first holes come while others still search.
  const View<Key> table{
      view_.layout, view_.directory, {view_.slots.keys, nullptr, capacity()}, true};
  const Erase<Key> act{zeroed_status()};
  if (const std::uint32_t slices = slices_for(keys.size()); slices == 1) {
    probe_unsorted(table, keys, act, options_.stream);
  } else {
    auto sliced = SliceMemory<Key, NoValue>(scratch_, keys.size(), slices).queries;
    sliced.places = nullptr;
    probe_sliced(table, keys, sliced, act, act.status, options_.stream);
  }
  const Status status = wait_for(act.status);
  stored_ -= status.changed;
  view_.has_holes |= status.changed > 0;
  if (status.saw_marker != 0) view_.forget_marker();
  return before - size();
}

template <class Key, class Value>
void GpuTable<Key, Value>::reserve_for_find(std::size_t queries) {
  const std::uint32_t slices = slices_for(queries);
  if (slices > 1) detail::SliceMemory<Key, Value>(scratch_, queries, slices);
}

template <class Key, class Value>
std::uint32_t GpuTable<Key, Value>::slices_for(std::size_t queries) const {
  return detail::slice_count(capacity() * entry_bytes<Key, Value>, queries, options_.cache_bytes,
                             detail::Tile<Key>::size);
}

}  // namespace cuckoo
