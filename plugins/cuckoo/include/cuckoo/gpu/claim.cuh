// Placing one key in device memory, while other threads place theirs. During a kernel a slot only
// ever goes from free to taken, and copies of a key try the same slots in the same order. So only
// one of them gets a slot, even if they read stale buckets.
#pragma once

#include <cuckoo/gpu/atomics.hpp>
#include <cuckoo/view.hpp>

namespace cuckoo {

enum class Insertion : std::uint8_t { added, present, full };

namespace detail {

struct Claim {
  Insertion outcome;
  std::size_t slot;
};

template <class Key>
__device__ Claim claim_in_bucket(Key* slots, std::size_t bucket, Key key) {
  const std::size_t first = bucket * bucket_slots;
  Key held[bucket_slots];  // One reading for both questions, as others are writing.
  load_bucket(slots + first, 0, held);
  unsigned free = 0;
  unsigned same = 0;
  for (unsigned index = 0; index < bucket_slots; ++index) {
    free |= held[index] == marker<Key> ? 1U << index : 0;
    same |= held[index] == key ? 1U << index : 0;
  }
  if (same != 0) return {Insertion::present, first + lowest(same)};
  for (; free != 0; free &= free - 1) {
    const std::size_t slot = first + lowest(free);
    const Key old = compare_and_swap(slots + slot, marker<Key>, key);
    if (old == marker<Key>) return {Insertion::added, slot};
    if (old == key) return {Insertion::present, slot};
  }
  return {Insertion::full, 0};
}

// Evicts nobody.
template <class Key, class Value>
__device__ Claim claim_free_slot(const View<Key, Value>& table, Key key) {
  const BucketPair pair = table.buckets_of(key);
  if (table.has_holes) {
    const unsigned same = matches(table.bucket(pair.second), key);
    if (same != 0)
      return {Insertion::present, std::size_t{pair.second} * bucket_slots + lowest(same)};
  }
  const Claim claim = claim_in_bucket(table.slots.keys, pair.first, key);
  return claim.outcome == Insertion::full ? claim_in_bucket(table.slots.keys, pair.second, key)
                                          : claim;
}

// The stash keeps one copy of each key whose buckets are both full, until the kernel has ended and
// others can be moved aside. It is probed linearly. Without `Takes`, a missing key gives `full`.
template <bool Takes, class Key>
__device__ Claim search_stash(Layout layout, Key* slots, std::size_t size, Key key) {
  constexpr unsigned most_probes = 256;  // Never reached in a stash that is half full.
  // Not `first`: these keys may come from few regions.
  std::size_t slot = __umul64hi(std::uint64_t{layout.hash(key).second} << 32, size);
#pragma unroll 1
  for (unsigned probe = 0; probe < most_probes; ++probe) {
    Key old = slots[slot];
    if (Takes && old == marker<Key>) old = compare_and_swap(slots + slot, marker<Key>, key);
    if (old == key) return {Insertion::present, slot};
    if (old == marker<Key>) return {Takes ? Insertion::added : Insertion::full, slot};
    slot = slot + 1 < size ? slot + 1 : 0;
  }
  return {Insertion::full, 0};
}

}  // namespace detail
}  // namespace cuckoo
