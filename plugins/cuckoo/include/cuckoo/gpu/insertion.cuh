// GpuTable::insert, and the three ways in which it places keys: region by region, key by key, and
// by laying the table out anew.
#pragma once

#include <cuckoo/gpu/direct.cuh>
#include <cuckoo/gpu/fill.cuh>
#include <cuckoo/gpu/launch.cuh>
#include <cuckoo/gpu/lay_out.cuh>
#include <cuckoo/gpu_table.hpp>

namespace cuckoo {
namespace detail {

template <class Key, class Value>
struct Partition {
  PartitionPlan plan;
  Status* status = nullptr;
  Bins<Key, Value> coarse{};
  Bins<Key, Value> fine{};  // With the sizes of all regions, but room for one group's.

  Partition(Scratch& scratch, std::size_t length, std::size_t keys, std::uint32_t regions)
      : plan(length, keys, regions, EntryTile<Key, Value>::size) {
    scratch.arrange([&](Scratch::Cutter& cutter) {
      status = cutter.take<Status>(1);
      BinSize* sizes = cutter.take<BinSize>(plan.counters());
      const auto bins = [&](std::size_t entries, std::uint32_t capacity) {
        return Bins<Key, Value>{cutter.take<Key>(entries), cutter.take<Value>(entries), sizes,
                                capacity};
      };
      coarse = bins(plan.coarse_entries(), plan.coarse_capacity);
      fine = bins(plan.fine_entries(), plan.fine_capacity);
    });
    fine.sizes += plan.coarse_bins;
  }

  void zero_status_and_sizes(cudaStream_t stream) const {
    char* begin = reinterpret_cast<char*>(status);
    set_bytes(begin, 0, reinterpret_cast<char*>(coarse.sizes + plan.counters()) - begin, stream);
  }
};

// Splits `batch`, or if `from` has sizes, its first `rows` bins.
template <class Key, class Value>
void split(Batch<Key, Value> batch, Bins<Key, Value> from, std::uint32_t rows, Split how,
           Bins<Key, Value> to, Status* status, cudaStream_t stream) {
  constexpr unsigned tile = EntryTile<Key, Value>::size;
  const unsigned vectors_per_run = tile / Vector<Key>::size / how.bins;
  how.lane_bits = std::bit_width(std::clamp(vectors_per_run / 2, 2U, tile_threads)) - 1;
  launch(split_into_bins<Key, Value>,
         {blocks_for(from.sizes != nullptr ? from.capacity : batch.size, tile), rows}, tile_threads,
         split_shared_bytes<Key, Value>(how), stream, batch, from, how, to, status);
}

inline bool succeeded(const Status& status) {
  return status.overflowed == 0 && status.misfit == 0 && status.longest_chain <= chain_limit;
}

}  // namespace detail

template <class Key, class Value>
std::size_t GpuTable<Key, Value>::insert(std::span<const Key> keys, std::span<const Value> values) {
  const Input batch = detail::checked_batch(keys, values);
  const std::size_t before = size();
  effort_ = {};
  if (!suits_regions(batch.size) || !insert_by_region(batch)) {
    const Input left_over = insert_directly(batch, left_over_);
    const bool may_fit = left_over.size <= capacity() - stored_;
    if (left_over.size > 0 && !(may_fit && insert_by_region(left_over))) {
      detail::Scratch room(options_.stream);  // Some regions have taken theirs by now.
      rebuild_with(insert_directly(left_over, room));
    }
  }
  return size() - before;
}

template <class Key, class Value>
void GpuTable<Key, Value>::reserve_for_insert(std::size_t keys) {
  if (suits_regions(keys)) {
    if (cleared_) size_regions_for(keys);
    detail::Partition<Key, Value>(scratch_, keys, keys, view_.layout.regions);
  } else {
    left_over_.entries<Key, Value>(keys);
  }
}

// A pass over the table must be worth it. More keys than slots must be mostly repeats.
template <class Key, class Value>
bool GpuTable<Key, Value>::suits_regions(std::size_t keys) const {
  return keys > capacity() / 32 && keys <= capacity();
}

template <class Key, class Value>
bool GpuTable<Key, Value>::insert_by_region(Input batch) {
  using detail::Fill;
  const Fill fill = cleared_                                       ? Fill::afresh
                    : view_.has_holes && suits_regions(batch.size) ? Fill::merge_all
                                                                   : Fill::merge_where_new;
  if (cleared_) size_regions_for(batch.size);
  for (const bool sieve : {false, true}) {
    const detail::Status status = fill_regions(batch, batch.size, fill, sieve);
    const bool complete = detail::succeeded(status);
    if (complete || !cleared_) adopt(status);
    if (complete) cleared_ = false;
    if (complete && fill == Fill::merge_all) view_.has_holes = false;
    if (status.overflowed == 0) return complete;
  }
  return false;
}

// If the batch has fewer than `batch.size` keys, its markers are gaps.
template <class Key, class Value>
detail::Status GpuTable<Key, Value>::fill_regions(Input batch, std::size_t keys, detail::Fill fill,
                                                  bool sieve) {
  using namespace detail;
  const Layout layout = view_.layout;
  const cudaStream_t stream = options_.stream;
  const RegionSpace space(region_buckets_);
  const Partition<Key, Value> partition(scratch_, batch.size, keys, layout.regions);
  const auto& [plan, status, coarse, fine] = partition;
  const bool two_passes = plan.coarse_bins > 1;
  const Split first_pass{
      layout, plan.fine_bits,    ~0U, two_passes ? plan.coarse_bins : plan.fine_bins, plan.grain,
      sieve,  keys == batch.size};
  const Split second_pass{layout, 0, plan.fine_bins - 1, plan.fine_bins, plan.grain, sieve, false};

  options_.enter("partition");
  partition.zero_status_and_sizes(stream);
  split(batch, {}, 1, first_pass, two_passes ? coarse : fine, status, stream);
  for (std::uint32_t first = 0; first < plan.coarse_bins; first += plan.group) {
    const std::uint32_t rows = std::min(plan.group, plan.coarse_bins - first);
    const std::uint32_t first_region = first * plan.fine_bins;
    Bins<Key, Value> group = fine;
    group.sizes += first_region;
    if (first > 0) options_.enter("partition");
    if (two_passes) split({}, coarse.from(first), rows, second_pass, group, status, stream);
    options_.enter("build");
    if (fill == Fill::afresh) {
      launch(lay_out_regions, rows, 32, 0, stream, layout, plan, first, coarse.sizes, fine.sizes,
             directory_.data(), status);
    }
    launch(detail::fill_regions<Key, Value>,
           std::min(rows * plan.fine_bins, layout.regions - first_region), region_threads,
           space.bytes<Key, Value>(), stream, view_, group, first_region, space, fill, status);
  }
  return wait_for(status);
}

// Returns the keys that it could not place, in `room`.
template <class Key, class Value>
auto GpuTable<Key, Value>::insert_directly(Input batch, detail::Scratch& room) -> Input {
  using namespace detail;
  options_.enter("build");
  wipe_if_cleared();
  const Entries<Key, Value> left_over = room.entries<Key, Value>(batch.size);
  launch(insert_where_free<Key, Value>, blocks_for(batch.size, direct_threads), direct_threads, 0,
         options_.stream, view_, batch, left_over, zeroed_status());
  const Status status = wait_for(status_.data());
  adopt(status);
  return {left_over.keys, left_over.values, status.left_over};
}

// Lays the table out anew for its own keys and these, none of which it has. The batch for that is a
// copy of the slots and then the new keys, so a failure can be undone by copying back.
template <class Key, class Value>
void GpuTable<Key, Value>::rebuild_with(Input left_over) {
  using namespace detail;
  if (left_over.size == 0) return;
  const cudaStream_t stream = options_.stream;
  const std::size_t slots = capacity();
  Scratch room(stream);
  const Entries<Key, Value> all = room.entries<Key, Value>(slots + 2 * left_over.size);
  const Entries<Key, Value> fresh = all.from(slots);
  set_bytes(fresh.keys, 0xFF, fresh.size, stream);
  launch(collect_distinct<Key, Value>, blocks_for(left_over.size, direct_threads), direct_threads,
         0, stream, view_.layout, left_over, fresh, zeroed_status());
  const std::size_t keys = stored_ + wait_for(status_.data()).left_over;
  if (keys > slots) throw TableFull(keys, slots);

  const assay::DeviceBuffer<std::uint32_t> old_directory(directory_.size());
  const Layout old_layout = view_.layout;
  const std::uint32_t old_region_buckets = region_buckets_;
  copy_items(directory_.data(), old_layout.regions + 1, old_directory.data(), stream);
  copy_entries(view_.slots, slots, all, stream);
  try {
    size_regions_for(keys);
    Status status{};
    do {
      if (effort_.rebuilds == options_.rebuilds) throw TableFull(keys, slots);
      ++effort_.rebuilds;
      view_.layout.seed = random_.next();
      status = fill_regions({all.keys, all.values, all.size}, keys, Fill::afresh, false);
    } while (!succeeded(status));
    stored_ = 0;
    view_.has_holes = false;
    adopt(status);
  } catch (...) {  // Also for want of scratch memory.
    view_.layout = old_layout;
    region_buckets_ = old_region_buckets;
    copy_items(old_directory.data(), old_layout.regions + 1, directory_.data(), stream);
    copy_entries(all, slots, view_.slots, stream);
    assay::check_cuda(cudaStreamSynchronize(stream), "restoring the table");
    throw;
  }
}

template <class Key, class Value>
void GpuTable<Key, Value>::adopt(const detail::Status& status) {
  stored_ += status.changed;
  if (status.longest_chain <= chain_limit) {
    effort_.longest_chain = std::max(effort_.longest_chain, status.longest_chain);
  }
  if (status.saw_marker == 0 || view_.has_marker) return;
  view_.has_marker = true;
  if constexpr (has_values<Value>) {
    using namespace detail;
    view_.marker_value = same_bits<Value>(static_cast<Word<Value>>(status.marker_value));
  }
}

}  // namespace cuckoo
