// Searching for many keys at once, so that their cache misses overlap.
#pragma once

#include <cuckoo/cpu/hashing.hpp>
#include <cuckoo/view.hpp>

namespace cuckoo::detail {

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
  std::size_t index = 0;
  for (std::size_t next = 0; next < std::min(distance, count); ++next) ahead(next);
  for (; index + distance < count; ++index) {
    ahead(index + distance);
    use(index);
  }
  for (; index < count; ++index) use(index);
}

// For a block of keys, calls note(index, bucket, bits) with what matches() gives for the key's
// first bucket, and later for its second if that is needed. For the marker, it means nothing.
template <class Key, class Value, class Note>
void probe_block(const View<Key, Value> table, std::span<const Key> keys, Note note) {
  BlockWords buckets;
  BlockWords undecided;
  std::size_t count = 0;
  map_block(keys, buckets, [layout = table.layout](Key key) { return layout.hash(key).first; });
  pipelined(
      keys.size(),
      [&](std::size_t index) {
        buckets[index] = table.layout.in_table({buckets[index], 0}, table.directory).first;
        prefetch_bucket(table.bucket(buckets[index]));
      },
      [&](std::size_t index) {
        const std::uint32_t bucket = buckets[index];
        const unsigned bits = matches(table.bucket(bucket), keys[index]);
        // Hits and misses are unpredictable, so this is no branch.
        undecided[count] = index;
        count += (bits == 0 ? 1 : 0) & (table.may_have_overflowed(bucket) ? 1 : 0);
        note(index, bucket, bits);
      });
  pipelined(
      count,
      [&](std::size_t at) {
        buckets[at] = table.buckets_of(keys[undecided[at]]).second;
        prefetch_bucket(table.bucket(buckets[at]));
      },
      [&](std::size_t at) {
        note(undecided[at], buckets[at], matches(table.bucket(buckets[at]), keys[undecided[at]]));
      });
}

// View::slot_of for a block of keys. The marker's slot means nothing.
template <class Key, class Value>
std::array<std::size_t, block_keys> locate_block(const View<Key, Value>& table,
                                                 std::span<const Key> keys) {
  std::array<std::size_t, block_keys> slots;
  probe_block(table, keys, [&](std::size_t index, std::size_t bucket, unsigned bits) {
    const std::size_t miss = bits == 0 ? View<Key, Value>::nowhere : 0;
    slots[index] = (bucket * bucket_slots + lowest(bits | 1U << bucket_slots)) | miss;
  });
  return slots;
}

// CpuTable::find for a block of keys. `values` may be null.
template <class Key, class Value>
void answer_block(const View<Key, Value>& table, std::span<const Key> keys, std::uint8_t* found,
                  Value* values) {
  if constexpr (has_values<Value>) {
    if (values != nullptr) {
      const auto slots = locate_block(table, keys);
      for (std::size_t index = 0; index < keys.size(); ++index) {
        const bool is_marker = keys[index] == marker<Key>;
        const bool hit = is_marker ? table.has_marker : slots[index] != table.nowhere;
        found[index] = hit ? 1 : 0;
        values[index] = is_marker ? table.marker_value
                        : hit     ? table.slots.values[slots[index]]
                                  : Value{};
      }
      return;
    }
  }
  probe_block(table, keys, [found](std::size_t index, std::size_t /*bucket*/, unsigned bits) {
    found[index] = bits != 0 ? 1 : 0;
  });
  const std::uint8_t for_marker = table.has_marker ? 1 : 0;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    found[index] = keys[index] == marker<Key> ? for_marker : found[index];
  }
}

}  // namespace cuckoo::detail
