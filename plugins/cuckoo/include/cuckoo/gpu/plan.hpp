// How the GPU's work is cut up, and how much memory each piece takes.
#pragma once

#include <cuckoo/layout.hpp>

#include <algorithm>
#include <bit>

namespace cuckoo::detail {

// The shared memory of a block that builds regions of about `typical` buckets.
struct RegionSpace {
  std::uint32_t buckets;
  std::uint32_t queue;  // Even at load 1, only a tenth of the keys find their first bucket full.

  explicit RegionSpace(std::uint32_t typical)
      : buckets((far_above(typical * bucket_slots) / bucket_slots + 4) / 4 * 4),
        queue(2 * buckets + 256) {}

  template <class Key, class Value>
  std::size_t bytes() const {
    return buckets * bucket_slots * entry_bytes<Key, Value> + (buckets + 32) * 4 +
           queue * (sizeof(Key) + 2);
  }
};

// Small regions let several blocks share a multiprocessor, and hide each other's barriers and long
// chains. But rounding to whole buckets must leave every region one to spare.
template <class Key, class Value>
std::uint32_t region_buckets_for(std::size_t slots, std::size_t keys, std::size_t shared_bytes) {
  const double spare_share = 1 - static_cast<double>(keys) / static_cast<double>(slots);
  std::uint32_t buckets = 128;
  while (buckets < 2048 && RegionSpace(2 * buckets).bytes<Key, Value>() <= shared_bytes &&
         (buckets < (entry_bytes<Key, Value> == 4 ? 512 : 256) ||
          buckets * bucket_slots * spare_share < 36)) {
    buckets *= 2;
  }
  return buckets;
}

// A batch's way into the regions' bins. With many regions, a tile would hold only a key or two for
// each. So the batch is first split into coarse bins, and then those are, a group at a time.
struct PartitionPlan {
  std::uint32_t coarse_bins = 1;  // With one, there is no first pass.
  std::uint32_t fine_bits = 0;
  std::uint32_t fine_bins;  // In each coarse one.
  std::uint32_t group = 1;  // Coarse bins that are split at once.
  // Gaps fill each run up to a multiple of this, since L2 takes whole sectors much faster.
  std::uint32_t grain = 8;
  std::uint32_t coarse_capacity = 0;
  std::uint32_t fine_capacity = 0;

  // The batch has `keys` keys at most among its `length` entries.
  PartitionPlan(std::size_t length, std::size_t keys, std::uint32_t regions, std::uint32_t tile)
      : fine_bins(regions) {
    const std::size_t length_given = length;
    if (regions > tile / 16) {
      fine_bits = std::bit_width(regions - 1) / 2;
      fine_bins = 1U << fine_bits;
      coarse_bins = (regions + fine_bins - 1) / fine_bins;
    }
    if (coarse_bins > tile / 16 || keys < std::size_t{regions} * 1024) grain = 4;  // To save room.
    // The margin is for the copy or two of a frequent key that each tile lets through.
    const double mean = 1.07 * static_cast<double>(keys) / regions;
    const auto room_for = [&](double expected, std::size_t source) {
      const std::size_t most = std::min(far_above(expected), keys);
      const std::size_t runs = std::min((source + tile - 1) / tile, most);
      return static_cast<std::uint32_t>((most + runs * (grain - 1) + 31) / 32 * 32);
    };
    if (coarse_bins > 1) length = coarse_capacity = room_for(mean * fine_bins, length);
    fine_capacity = room_for(mean, length);
    for (std::uint32_t groups = 1; groups <= 8; ++groups) {
      group = (coarse_bins + groups - 1) / groups;
      if (coarse_entries() + fine_entries() + 2 * counters() + 256 <=
          std::max(2 * keys, length_given))
        break;
    }
  }

  std::size_t coarse_entries() const { return std::size_t{coarse_bins} * coarse_capacity; }
  std::size_t fine_entries() const { return std::size_t{group} * fine_bins * fine_capacity; }
  std::size_t counters() const { return std::size_t{coarse_bins} * (1 + fine_bins); }
};

struct QueryPlan {
  std::size_t piece;  // Queries that are sorted together.
  std::uint32_t slices;
};

// Into how many slices to cut a table for a batch of queries. 1 if sorting them does not pay: the
// table fits in the cache, few queries share a cache line, or a tile has too few for each slice.
inline std::uint32_t slice_count(std::size_t table_bytes, std::size_t queries,
                                 std::size_t cache_bytes, std::uint32_t tile) {
  const std::size_t slices = std::min<std::size_t>(6 * table_bytes / cache_bytes, tile / 16);
  const bool pays = table_bytes > cache_bytes && queries >= table_bytes / 64 &&
                    table_bytes / slices <= cache_bytes / 3;
  return pays ? static_cast<std::uint32_t>(slices) : 1;
}

}  // namespace cuckoo::detail
