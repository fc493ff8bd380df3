// Sorting a batch by region, so that each region is in cache while it gets its keys.
#pragma once

#include <cuckoo/cpu/hashing.hpp>
#include <cuckoo/cpu/inserter.hpp>

#include <assay/support/host_buffer.hpp>

#include <vector>

namespace cuckoo::detail {

template <class Key, class Value>
class HostEntries {
 public:
  // Growing loses the contents.
  Entries<Key, Value> at_least(std::size_t size) {
    if (size > keys_.size()) {
      if constexpr (has_values<Value>) values_ = assay::HostBuffer<Value>(size);
      keys_ = assay::HostBuffer<Key>(size);
    }
    return {keys_.data(), values_.data(), size};
  }

  std::size_t bytes() const { return keys_.size() * entry_bytes<Key, Value>; }

 private:
  assay::HostBuffer<Key> keys_;
  assay::HostBuffer<Value> values_;
};

// A stable counting sort, in which each thread counts and then moves its own share of the keys.
// Returns where each region starts in `sorted`, and then where the markers do, which come last.
template <class Key, class Value>
std::vector<std::size_t> sort_by_region(Batch<Key, Value> batch, Layout layout, int threads,
                                        Entries<Key, Value> sorted) {
  const std::size_t shares = std::min<std::size_t>(threads, batch.size / 16384 + 1);
  const std::size_t stride = layout.regions + 9;  // Threads keep off each other's cache lines.
  std::vector<std::size_t> cursors(shares * stride);
  const auto region_of = [layout](Key key) {
    const std::uint32_t region = layout.region(layout.hash(key));
    return key == marker<Key> ? layout.regions : region;
  };
  const auto advance = [&](auto visit) {
#pragma omp parallel for num_threads(threads) if (shares > 1)
    for (std::size_t share = 0; share < shares; ++share) {
      const auto own =
          batch.first(batch.size * (share + 1) / shares).from(batch.size * share / shares);
      for_each_mapped<Key>(
          {own.keys, own.size}, region_of,
          [own, visit, next = &cursors[share * stride]](std::size_t index, std::uint32_t region) {
            visit(entry_at(own, index), next[region]++);
          });
    }
  };

  advance([](Entry<Key, Value> /*entry*/, std::size_t /*place*/) {});
  std::vector<std::size_t> starts(layout.regions + 1);
  std::size_t total = 0;
  for (std::uint32_t region = 0; region <= layout.regions; ++region) {
    starts[region] = total;
    for (std::size_t share = 0; share < shares; ++share) {
      total += std::exchange(cursors[share * stride + region], total);
    }
  }
  advance([sorted](Entry<Key, Value> entry, std::size_t place) {
    // These are more streams than the hardware's prefetcher follows.
    __builtin_prefetch(sorted.keys + std::min(place + 64 / sizeof(Key), sorted.size), 1);
    put(sorted, place, entry);
  });
  return starts;
}

// Gives each region the buckets that its keys need, and an equal share of the rest. Repeats make
// the counts too large; if they cannot be right, the regions are equal.
inline void lay_out(Layout layout, std::span<const std::size_t> starts,
                    std::span<std::uint32_t> directory) {
  const std::size_t most = far_above(static_cast<double>(starts.back()) / layout.regions);
  const auto need = [&](std::uint32_t region) {
    return buckets_needed(std::min(starts[region + 1] - starts[region], most));
  };
  std::size_t needed = 0;
  for (std::uint32_t region = 0; region < layout.regions; ++region) needed += need(region);
  const bool fits = needed <= layout.buckets;
  std::size_t before = 0;
  for (std::uint32_t region = 0; region < layout.regions; ++region) {
    before += fits ? need(region) : 0;
    directory[region + 1] =
        before + share_of(layout.buckets - (fits ? needed : 0), region + 1, layout.regions);
  }
}

}  // namespace cuckoo::detail
