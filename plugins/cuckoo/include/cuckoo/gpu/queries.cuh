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
  Answer<Key, Value> answers{};  // In the sorted order.

  SliceMemory(std::size_t count, std::uint32_t slices)
      : queries{blocks_for(count, Tile<Key>::size), slices, nullptr, nullptr, nullptr} {}

  void operator()(Scratch::Cutter& cutter) {
    const std::size_t padded = std::size_t{queries.tiles} * Tile<Key>::size;
    queries.sorted = cutter.take<Key>(padded);
    queries.runs = cutter.take<Run>(std::size_t{queries.tiles} * queries.slices);
    queries.places = cutter.take<std::uint16_t>(padded);
    answers = {cutter.take<std::uint8_t>(padded), cutter.take<Value>(padded)};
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
  const auto [piece, slices] = plan_queries(queries.size());
  const std::size_t shared_bytes = Tile<Key>::size * (values.empty() ? 1 : 1 + sizeof(Value));
  if (slices == 1 || shared_bytes + static_shared_bytes > options_.shared_bytes) {
    const Answer<Key, Value> answers{found.data(), values.empty() ? nullptr : values.data()};
    return probe_unsorted(view_, queries, answers, stream);
  }
  for (std::size_t first = 0; first < queries.size(); first += piece) {
    const auto part = queries.subspan(first, std::min(piece, queries.size() - first));
    SliceMemory<Key, Value> memory(part.size(), slices);
    scratch_.arrange(std::ref(memory));
    if (values.empty()) memory.answers.values = nullptr;
    probe_sliced(view_, part, memory.queries, memory.answers, nullptr, stream);
    const Answer<Key, Value> answers{&found[first], values.empty() ? nullptr : &values[first]};
    launch(restore_order<Key, Value>, memory.queries.tiles, tile_threads, shared_bytes, stream,
           view_, memory.queries.places, memory.answers, part.size(), answers);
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
  const Erase<Key> act{this->status()};
  const auto [piece, slices] = plan_queries(keys.size());
  if (slices == 1) probe_unsorted(table, keys, act, options_.stream);
  for (std::size_t first = 0; slices > 1 && first < keys.size(); first += piece) {
    const auto part = keys.subspan(first, std::min(piece, keys.size() - first));
    SliceMemory<Key, NoValue> memory(part.size(), slices);
    scratch_.arrange(std::ref(memory));
    memory.queries.places = nullptr;
    probe_sliced(table, part, memory.queries, act, act.status, options_.stream);
  }
  const Status status = wait_for(act.status);
  stored_ -= status.changed;
  view_.has_holes |= status.changed > 0;
  if (status.saw_marker != 0) view_.forget_marker();
  return before - size();
}

template <class Key, class Value>
void GpuTable<Key, Value>::reserve_for_find(std::size_t queries) {
  const auto [piece, slices] = plan_queries(queries);
  if (slices > 1) scratch_.arrange(detail::SliceMemory<Key, Value>(piece, slices));
}

// The largest even pieces that there is room to sort, unless they are too small for that to pay.
template <class Key, class Value>
detail::QueryPlan GpuTable<Key, Value>::plan_queries(std::size_t queries) const {
  using namespace detail;
  for (std::size_t pieces = 1;; pieces += pieces / 8 + 1) {
    const std::size_t piece = (queries + pieces - 1) / pieces;
    const std::uint32_t slices = slice_count(capacity() * entry_bytes<Key, Value>, piece,
                                             options_.cache_bytes, Tile<Key>::size);
    if (slices == 1 || Scratch::bytes_for(SliceMemory<Key, Value>(piece, slices)) <= scratch_room())
      return {piece, slices};
  }
}

}  // namespace cuckoo
