// Inserting into a table in host memory, a key at a time.
#pragma once

#include <cuckoo/cpu/hashing.hpp>
#include <cuckoo/view.hpp>

#include <utility>
#include <vector>

namespace cuckoo::detail {

template <class Key, class Value>
struct Entry {
  Key key;
  [[no_unique_address]] Value value;
};

template <class Key, class Value>
auto entry_at(Entries<Key, Value> entries, std::size_t index) {
  Entry<std::remove_const_t<Key>, std::remove_const_t<Value>> entry{entries.keys[index], {}};
  if constexpr (has_values<std::remove_const_t<Value>>) entry.value = entries.values[index];
  return entry;
}

template <class Key, class Value>
void put(Entries<Key, Value> entries, std::size_t index, Entry<Key, Value> entry) {
  entries.keys[index] = entry.key;
  if constexpr (has_values<Value>) entries.values[index] = entry.value;
}

template <class Key, class Value>
void wipe(Entries<Key, Value> slots) {
  std::fill_n(slots.keys, slots.size, marker<Key>);
  if constexpr (has_values<Value>) std::fill_n(slots.values, slots.size, Value{});
}

struct FirstFill {
  std::size_t added = 0;
  std::size_t left = 0;  // Keys that found their first bucket full, now at the front of the batch.
};

// For a region that has just been wiped. With a counter for each bucket, where a key goes does not
// wait for the bucket to be read.
template <class Key, class Value>
FirstFill fill_first_buckets(Layout layout, Entries<Key, Value> region, Entries<Key, Value> batch) {
  const auto size = static_cast<std::uint32_t>(region.size / bucket_slots);
  std::vector<std::uint16_t> counts(size);
  FirstFill fill;
  for_each_mapped<Key>(
      {batch.keys, batch.size},
      [=](Key key) { return layout.in_region(layout.hash(key), size).first; },
      [&](std::size_t index, std::size_t bucket) {
        const Entry<Key, Value> entry = entry_at(batch, index);
        const std::uint16_t count = counts[bucket];
        if (matches(region.keys + bucket * bucket_slots, entry.key) != 0) return;
        if (count == bucket_slots) return put(batch, fill.left++, entry);
        put(region, bucket * bucket_slots + count, entry);
        counts[bucket] = count + 1;
        ++fill.added;
      });
  return fill;
}

// Adds keys, and keeps count. One that finds no place leaves the table as it was.
template <class Key, class Value>
class Inserter {
 public:
  explicit Inserter(const View<Key, Value>& table) : table_(table) {}

  // False if it found no place. The key is not the marker, and `pair` has its buckets in the table.
  bool add(Entry<Key, Value> entry, BucketPair pair) {
    const Key* first = table_.bucket(pair.first);
    if (matches(first, entry.key) != 0) return true;
    const unsigned free = matches(first, marker<Key>);
    if (free == 0 || table_.has_holes) [[unlikely]] {
      if (matches(table_.bucket(pair.second), entry.key) != 0) return true;
      if (free == 0) return add_by_eviction(entry, pair.second);
    }
    store(entry, pair.first, free);
    return true;
  }

  std::size_t added() const { return added_; }
  std::uint32_t longest_chain() const { return longest_chain_; }

 private:
  void store(Entry<Key, Value> entry, std::size_t bucket, unsigned free) {
    put(table_.slots, bucket * bucket_slots + lowest(free), entry);
    ++added_;
  }

  void swap_with_victim(Entry<Key, Value>& entry, std::uint32_t bucket, std::uint32_t step) {
    const std::size_t slot = std::size_t{bucket} * bucket_slots + victim(bucket, step);
    put(table_.slots, slot, std::exchange(entry, entry_at(table_.slots, slot)));
  }

  bool add_by_eviction(Entry<Key, Value> entry, std::uint32_t bucket) {
    // After one failure the table is laid out anew in any case.
    const std::uint32_t limit = has_failed_ ? 0 : chain_limit;
    for (std::uint32_t step = 0;; ++step) {
      if (const unsigned free = matches(table_.bucket(bucket), marker<Key>)) {
        store(entry, bucket, free);
        longest_chain_ = std::max(longest_chain_, step);
        return true;
      }
      if (step == limit) break;
      swap_with_victim(entry, bucket, step);
      bucket = table_.buckets_of(entry.key).other_than(bucket);
    }
    // A victim depends on the bucket and the step alone, so the chain can be walked back.
    for (std::uint32_t step = limit; step-- > 0;) {
      bucket = table_.buckets_of(entry.key).other_than(bucket);
      swap_with_victim(entry, bucket, step);
    }
    has_failed_ = true;
    return false;
  }

  View<Key, Value> table_;
  std::size_t added_ = 0;
  std::uint32_t longest_chain_ = 0;
  bool has_failed_ = false;
};

}  // namespace cuckoo::detail
