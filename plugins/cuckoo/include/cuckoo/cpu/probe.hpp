// Searching for many keys at once, so that their cache misses overlap.
#pragma once

#include <cuckoo/view.hpp>

#include <algorithm>
#include <array>

namespace cuckoo::detail {

inline constexpr std::size_t probe_batch = 1024;

template <class Key>
void prefetch_bucket(const Key* bucket) {
  for (std::size_t slot = 0; slot < bucket_slots; slot += 64 / sizeof(Key)) {
    __builtin_prefetch(bucket + slot);
  }
}

// Calls use(index) for each index below `count`, well after ahead(index).
template <class Ahead, class Use>
void pipelined(std::size_t count, Ahead ahead, Use use) {
  constexpr std::size_t distance = 32;
  for (std::size_t index = 0; index < std::min(distance, count); ++index) ahead(index);
  for (std::size_t index = 0; index < count; ++index) {
    if (index + distance < count) ahead(index + distance);
    use(index);
  }
}

// View::slot_of for up to probe_batch keys. The marker's slot means nothing.
template <class Key, class Value>
void locate_batch(const View<Key, Value> table, std::span<const Key> keys, std::size_t* slots) {
  std::array<BucketPair, probe_batch> pairs;
  std::array<std::uint32_t, probe_batch> undecided;
  // Hits and misses are unpredictable, so none of this branches.
  const auto look = [&](std::size_t index, std::size_t bucket) {
    const unsigned bits = matches(table.bucket(bucket), keys[index]);
    const std::size_t miss = bits == 0 ? 1 : 0;
    slots[index] = (bucket * bucket_slots + lowest(bits | 1U << bucket_slots)) | (0 - miss);
    return miss;
  };
  std::size_t count = 0;
  pipelined(
      keys.size(),
      [&](std::size_t index) {
        pairs[index] = table.buckets_of(keys[index]);
        prefetch_bucket(table.bucket(pairs[index].first));
      },
      [&](std::size_t index) {
        const std::uint32_t first = pairs[index].first;
        undecided[count] = index;
        count += look(index, first) & (table.may_have_overflowed(first) ? 1 : 0);
      });
  pipelined(
      count, [&](std::size_t at) { prefetch_bucket(table.bucket(pairs[undecided[at]].second)); },
      [&](std::size_t at) { look(undecided[at], pairs[undecided[at]].second); });
}

}  // namespace cuckoo::detail
