// A region while a block builds it in shared memory. Barriers separate the steps:
//
//   1. stage() every key: in its first bucket, or if that is full, in a queue.
//   2. Ask has_repeats() of each bucket, and repeats_bucket() of each queued key.
//   3. drop_repeats() from the buckets that have any, and ask repeats_queue() of the other keys.
//   4. place() the queued keys that are no repeats.
//   5. evict() and try_to_add() until none is homeless.
//
// Looking for repeats afterwards, a whole bucket at a time, costs a fraction of searching a bucket
// for every key.
#pragma once

#include <cuckoo/bucket.hpp>
#include <cuckoo/gpu/atomics.hpp>
#include <cuckoo/layout.hpp>

namespace cuckoo::detail {

// Buckets fill at about the same pace, so the slots that a warp writes would share a few banks.
// On chip, the quarters of a bucket are therefore in an order that depends on the bucket.
ASSAY_HOST_DEVICE inline std::uint32_t on_chip(std::uint32_t bucket, std::uint32_t position) {
  return bucket * bucket_slots + (position ^ (bucket * 2 & 12));
}

// A key that is in no slot, and one of its buckets, which is full.
template <class Key>
struct Homeless {
  Key key;
  std::uint32_t bucket;
  std::uint32_t evictions;
};

// Those that a thread tries alone.
inline constexpr std::uint32_t blind_evictions = 2;

template <class Key>
struct Region {
  Layout layout;
  std::uint32_t size;  // In buckets.
  Key* slots;          // Free at the start.
  // For each bucket, and 0 at the start: in the low half the keys that asked for a slot, and in the
  // high half 1 + the index of the last queued key on its list.
  std::uint32_t* counts;
  Key* queue;
  std::uint16_t* links;  // For each queued key, 1 + the index of the one before on its list.
  std::uint32_t queue_capacity;
  std::uint32_t* queued;  // If this passes the capacity, keys were lost.
  unsigned turn;          // See load_bucket.

  ASSAY_HOST_DEVICE BucketPair buckets_of(Key key) const {
    return layout.in_region(layout.hash(key), size);
  }

  // Without branches, so that all the atomics are issued before any is waited for. Markers count
  // in a spare counter.
  template <unsigned Count>
  ASSAY_HOST_DEVICE void stage(const Key (&keys)[Count], std::uint32_t spare) const {
    std::uint32_t buckets[Count];
    std::uint32_t positions[Count];
    for (unsigned item = 0; item < Count; ++item) {
      const std::uint32_t first = buckets_of(keys[item]).first;
      buckets[item] = keys[item] == marker<Key> ? spare : first;
      positions[item] = increment(counts + buckets[item]);
    }
    bool overflows[Count];
    std::uint32_t overflow = 0;
    for (unsigned item = 0; item < Count; ++item) {
      const bool is_key = keys[item] != marker<Key>;
      const bool fits = positions[item] < bucket_slots;
      const std::uint32_t slot = on_chip(buckets[item], positions[item]);
      if (is_key && fits) slots[slot] = keys[item];
      overflows[item] = is_key && !fits;
      overflow += overflows[item] ? 1 : 0;
    }
    if (overflow == 0) return;
    std::uint32_t index = increment(queued, overflow);
    if (index + overflow > queue_capacity) return;
    for (unsigned item = 0; item < Count; ++item) {
      if (overflows[item]) queue[index++] = keys[item];
    }
  }

  ASSAY_HOST_DEVICE bool has_repeats(std::uint32_t bucket) const {
    Key keys[bucket_slots];
    load_bucket(slots + bucket * bucket_slots, turn, keys);
    bool any = false;
    for (unsigned later = 1; later < bucket_slots; ++later) {
      bool same = false;
      for (unsigned earlier = 0; earlier < later; ++earlier) same |= keys[earlier] == keys[later];
      any |= same & (keys[later] != marker<Key>);
    }
    return any;
  }

  // True if the queued key is in its first bucket too. If not, it joins that bucket's list.
  ASSAY_HOST_DEVICE bool repeats_bucket(std::uint32_t index) const {
    const Key key = queue[index];
    const std::uint32_t bucket = buckets_of(key).first;
    if (holds(slots + bucket * bucket_slots, key, turn)) return true;
    links[index] = exchange(counts + bucket, (index + 1) << 16) >> 16;
    return false;
  }

  // True if an earlier key on its list is the same.
  ASSAY_HOST_DEVICE bool repeats_queue(std::uint32_t index) const {
    const Key key = queue[index];
    std::uint32_t link = links[index];
    while (link != 0 && queue[link - 1] != key) link = links[link - 1];
    return link != 0;
  }

  // Returns how many it dropped.
  ASSAY_HOST_DEVICE std::uint32_t drop_repeats(std::uint32_t bucket) const {
    const std::uint32_t before = counts[bucket] < bucket_slots ? counts[bucket] : bucket_slots;
    Key copy[bucket_slots];
    for (unsigned position = 0; position < bucket_slots; ++position) {
      copy[position] = slots[on_chip(bucket, position)];
    }
    std::uint32_t kept = 0;
    for (unsigned later = 0; later < bucket_slots; ++later) {
      bool same = later >= before;
      for (unsigned earlier = 0; earlier < later; ++earlier) same |= copy[earlier] == copy[later];
      slots[on_chip(bucket, later)] = marker<Key>;
      if (!same) slots[on_chip(bucket, kept++)] = copy[later];
    }
    counts[bucket] = kept;
    return before - kept;
  }

  ASSAY_HOST_DEVICE bool has_room(std::uint32_t bucket) const {
    return peek(counts + bucket) < bucket_slots;
  }

  // Returns the key that is now homeless: the marker if there was room. If a thread evicts from a
  // slot that this one has reserved and not yet written, they merely swap roles.
  ASSAY_HOST_DEVICE Key try_to_add(Key key, std::uint32_t bucket) const {
    const std::uint32_t position = increment(counts + bucket);
    return position < bucket_slots ? evict(key, bucket, position) : key;
  }

  ASSAY_HOST_DEVICE Key evict(Key key, std::uint32_t bucket, std::uint32_t position) const {
    return exchange(slots + on_chip(bucket, position), key);
  }

  ASSAY_HOST_DEVICE std::uint32_t other_bucket(Key key, std::uint32_t bucket) const {
    return buckets_of(key).other_than(bucket);
  }

  // The key that it returns is the marker if it succeeds. Dropping repeats may have made room in
  // its first bucket.
  ASSAY_HOST_DEVICE Homeless<Key> place(Key key, bool try_first) const {
    const BucketPair pair = buckets_of(key);
    std::uint32_t bucket = try_first ? pair.first : pair.second;
    key = try_to_add(key, bucket);
    if (key != marker<Key> && try_first) key = try_to_add(key, bucket = other_bucket(key, bucket));
    std::uint32_t evictions = 0;
    const std::uint32_t salts[blind_evictions] = {pair.first, pair.second};
    for (const std::uint32_t salt : salts) {
      evictions += key != marker<Key> ? 1 : 0;
      if (key != marker<Key>) key = evict(key, bucket, salt % bucket_slots);
      if (key != marker<Key>) key = try_to_add(key, bucket = other_bucket(key, bucket));
    }
    return {key, bucket, evictions};
  }

  // Of a key that is in the finished region.
  ASSAY_HOST_DEVICE std::uint32_t slot_of(Key key) const {
    const BucketPair pair = buckets_of(key);
    const unsigned bits = matches(slots + pair.first * bucket_slots, key, turn);
    if (bits != 0) return pair.first * bucket_slots + lowest(bits);
    return pair.second * bucket_slots +
           lowest(matches(slots + pair.second * bucket_slots, key, turn));
  }
};

}  // namespace cuckoo::detail
