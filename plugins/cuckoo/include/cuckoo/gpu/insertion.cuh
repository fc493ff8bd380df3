// GpuTable::insert, and the ways in which it places many keys: region by region, or by laying the
// table out anew.
#pragma once

#include <cuckoo/gpu/launch.cuh>
#include <cuckoo/gpu/lay_out.cuh>
#include <cuckoo/gpu/small_build.cuh>
#include <cuckoo/gpu_table.hpp>

namespace cuckoo {
namespace detail {

template <class Key, class Value>
struct Partition {
  PartitionPlan plan;
  Status* status = nullptr;
  Bins<Key, Value> coarse{};
  Bins<Key, Value> fine{};  // With the sizes of all regions, but room for one group's.

  Partition(std::size_t length, std::size_t keys, std::uint32_t regions)
      : plan(length, keys, regions, EntryTile<Key, Value>::size) {}

  void operator()(Scratch::Cutter& cutter) {
    status = cutter.take<Status>(1);
    BinSize* sizes = cutter.take<BinSize>(plan.counters());
    const auto bins = [&](std::size_t entries, std::uint32_t capacity) {
      return Bins<Key, Value>{cutter.take<Key>(entries), cutter.take<Value>(entries), sizes,
                              capacity};
    };
    coarse = bins(plan.coarse_entries(), plan.coarse_capacity);
    fine = bins(plan.fine_entries(), plan.fine_capacity);
    if (sizes != nullptr) fine.sizes += plan.coarse_bins;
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
  using detail::Fill;
  Input batch = detail::checked_batch(keys, values);
  const std::size_t before = size();
  effort_ = {};
  const std::size_t piece = piece_for_regions(batch.size);
  if (piece == 0) {
    insert_directly(batch);
  } else if (!build_if_small(batch)) {
    while (batch.size > 0) {
      const Input part = batch.first(std::min(piece, batch.size));
      const Fill fill = cleared_          ? Fill::afresh
                        : view_.has_holes ? Fill::merge_all
                                          : Fill::merge_where_new;
      if (partition_bytes(part.size, part.size) > scratch_room() ||
          !insert_by_region(part, part.size, fill)) {
        insert_directly(part);
      }
      batch = batch.from(part.size);
    }
  }
  return size() - before;
}

template <class Key, class Value>
void GpuTable<Key, Value>::reserve_for_insert(std::size_t keys) {
  const std::size_t piece = piece_for_regions(keys);
  if (piece == 0) {
    stash_for(keys, false);
  } else if (!prepare_small_build(keys)) {
    scratch_.arrange(detail::Partition<Key, Value>(piece, piece, view_.layout.regions));
  }
}

// A pass over the table must be worth it. More keys than slots must be mostly repeats.
template <class Key, class Value>
bool GpuTable<Key, Value>::suits_regions(std::size_t keys) const {
  return keys > capacity() / 32 && keys <= capacity();
}

template <class Key, class Value>
std::size_t GpuTable<Key, Value>::partition_bytes(std::size_t length, std::size_t keys) const {
  return detail::Scratch::bytes_for(
      detail::Partition<Key, Value>(length, keys, view_.layout.regions));
}

// How many of a batch's keys go by region at a time, or 0 if they go one by one.
template <class Key, class Value>
std::size_t GpuTable<Key, Value>::piece_for_regions(std::size_t keys) {
  if (!suits_regions(keys)) return 0;
  if (cleared_) size_regions_for(keys);
  for (std::size_t pieces = 1;; ++pieces) {
    const std::size_t piece = (keys - 1) / pieces + 1;
    if (pieces > 1 && !suits_regions(piece)) return 0;
    if (partition_bytes(piece, piece) <= scratch_room()) return piece;
  }
}

// Divides the table for that, and returns the bins. Regions of equal size need slots to spare, and
// small ones fill sooner, so there must be room to lay the table out anew.
template <class Key, class Value>
std::optional<Entries<Key, Value>> GpuTable<Key, Value>::prepare_small_build(std::size_t keys) {
  using namespace detail;
  constexpr std::uint32_t size = 128;
  const std::size_t new_layout_bytes = 4 * capacity() * entry_bytes<Key, Value>;
  if (!cleared_ || capacity() > std::size_t{size} * bucket_slots * most_small_regions ||
      keys > capacity() / 10 * 9 || new_layout_bytes > scratch_room()) {
    return {};
  }
  region_buckets_ = size;
  view_.layout.divide(capacity(), size);
  const std::uint32_t regions = view_.layout.regions;
  const std::size_t each = (far_above(static_cast<double>(keys) / regions) + 31) / 32 * 32;
  return scratch_.entries<Key, Value>(each * regions);
}

// If it fails, the table still counts as cleared.
template <class Key, class Value>
bool GpuTable<Key, Value>::build_if_small(Input batch) {
  using namespace detail;
  const auto room = prepare_small_build(batch.size);
  if (!room) return false;
  const cudaStream_t stream = options_.stream;
  const std::uint32_t regions = view_.layout.regions;
  const SmallBins<Key, Value> bins{*room, static_cast<std::uint32_t>(room->size / regions),
                                   ledger_.data()};
  const RegionSpace space(region_buckets_);
  const std::span reports(reports_->of_region, regions);
  std::ranges::fill(reports, Reports::Region{});
  reports_->status = {};
  options_.enter("build");
  launch(deal_to_regions<Key, Value>, blocks_for(batch.size, dealt_per_block), most_small_regions,
         0, stream, view_.layout, batch, bins);
  allow_shared_memory(build_small_table<Key, Value>, space.bytes<Key, Value>());
  assay::KernelLaunch{regions, region_threads, stream, launches_early_, space.bytes<Key, Value>()}(
      build_small_table<Key, Value>, view_, directory_.data(), bins, space, reports_.get());
  if (!may_watch_reports_ || !have_come(reports))
    assay::check_cuda(cudaStreamSynchronize(stream), "building the hash table");
  Status status = reports_->status;
  for (const Reports::Region report : reports) {
    status.changed += report.added;
    status.longest_chain = std::max(status.longest_chain, report.longest_chain - 1);
  }
  if (!succeeded(status)) {
    size_regions_for(batch.size);
    return false;
  }
  adopt(status);
  cleared_ = false;
  return true;
}

template <class Key, class Value>
bool GpuTable<Key, Value>::insert_by_region(Input batch, std::size_t keys, detail::Fill fill) {
  using detail::Fill;
  for (const bool sieve : {false, true}) {
    const detail::Status status = fill_regions(batch, keys, fill, sieve);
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
  Partition<Key, Value> partition(batch.size, keys, layout.regions);
  scratch_.arrange(std::ref(partition));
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

// Lays the table out anew for its own keys and the stash's, which are `keys` together. The batch
// for that is a copy of the slots and then the stash, so a failure can be undone by copying back.
template <class Key, class Value>
void GpuTable<Key, Value>::rebuild_with(Entries<Key, Value> stash, std::size_t keys) {
  using namespace detail;
  const cudaStream_t stream = options_.stream;
  const std::size_t slots = capacity();
  const std::size_t length = slots + stash.size;
  const std::size_t copy_bytes = length * entry_bytes<Key, Value> + directory_.bytes() + 512;
  const auto require_room = [&](std::size_t bytes) {
    if (copy_bytes + bytes > scratch_room()) throw TableFull(keys, slots, " within scratch_limit");
  };
  require_room(0);
  if (copy_bytes + scratch_.bytes() > scratch_room()) scratch_ = Scratch(stream);
  Scratch room(stream);
  const Entries<Key, Value> all = room.entries<Key, Value>(length);
  copy_entries(stash, stash.size, all.from(slots), stream);

  const assay::DeviceBuffer<std::uint32_t> old_directory(directory_.size());
  const Layout old_layout = view_.layout;
  const std::uint32_t old_region_buckets = region_buckets_;
  copy_items(directory_.data(), old_layout.regions + 1, old_directory.data(), stream);
  copy_entries(view_.slots, slots, all, stream);
  try {
    size_regions_for(keys);
    require_room(partition_bytes(length, keys));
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

}  // namespace cuckoo
