// The bucketed layout, which the CPU and the GPU share.
//
// A key hashes to a region, and has two buckets of 16 slots there. A region fits in shared memory
// or in cache, so it is built there alone. It gets the buckets that its own keys need and an equal
// share of the rest, so that a table that is 99% full has no region that is overfull.
#pragma once

#include "classic/hashes.hpp"
#include "table.hpp"

#include <assay/support/host_device.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>

namespace cuckoo {

// 64 bytes: one cache line, and one random access on a GPU.
inline constexpr std::uint32_t bucket_slots = 16;

// At load 0.99 the longest chain is a few hundred.
inline constexpr std::uint32_t bucketed_chain_limit = 20'000;

// Called as a build enters its "partition" and "build" phases.
using PhaseHook = std::function<void(const char*)>;

constexpr std::size_t whole_buckets(std::size_t slots) {
  return (slots + bucket_slots - 1) / bucket_slots * bucket_slots;
}

// Maps 32 uniform bits to [0, limit), by way of the high ones.
ASSAY_HOST_DEVICE inline std::uint32_t scale(std::uint32_t bits, std::uint32_t limit) {
  return static_cast<std::uint32_t>((std::uint64_t{bits} * limit) >> 32);
}

ASSAY_HOST_DEVICE inline std::uint32_t buckets_needed(std::uint32_t keys) {
  return keys == 0 ? 1 : (keys + bucket_slots - 1) / bucket_slots;
}

struct BucketPair {
  std::uint32_t first;
  std::uint32_t second;
};

struct Layout {
  std::uint32_t buckets = 1;
  std::uint32_t regions = 1;
  std::uint32_t seed = 0;

  static Layout of(std::size_t slots, std::uint32_t region_buckets) {
    const auto buckets = static_cast<std::uint32_t>(slots / bucket_slots);
    return {buckets, (buckets + region_buckets - 1) / region_buckets};
  }

  ASSAY_HOST_DEVICE std::uint32_t hash(Key key) const {
    return xx::avalanche((key ^ seed) * xx::prime1);
  }
  ASSAY_HOST_DEVICE std::uint32_t region(Key key) const { return scale(hash(key), regions); }

  // Where a region starts, given what the earlier regions need and what all of them need.
  ASSAY_HOST_DEVICE std::uint32_t region_start(std::uint32_t region, std::uint32_t needed_before,
                                               std::uint32_t needed) const {
    return needed_before +
           static_cast<std::uint32_t>(std::uint64_t{buckets - needed} * region / regions);
  }

  // The key's buckets within its region of `size` buckets. They differ unless there is only one.
  ASSAY_HOST_DEVICE BucketPair buckets_in_region(Key key, std::uint32_t size) const {
    const std::uint32_t bits = hash(key);
    const std::uint32_t first = scale(bits * regions, size);  // The bits that region() left over.
    const std::uint32_t second = first + 1 + scale(bits * xx::prime4, size - 1);
    return {first, second < size ? second : second - size};
  }

  // `directory` has each region's first bucket, and then the number of buckets.
  ASSAY_HOST_DEVICE BucketPair buckets_in_table(Key key, const std::uint32_t* directory) const {
    const std::uint32_t* entry = directory + region(key);
    const BucketPair local = buckets_in_region(key, entry[1] - entry[0]);
    return {entry[0] + local.first, entry[0] + local.second};
  }
};

// A region being built: first every key whose first bucket has room, and then the rest.
// Buckets fill from the front and never lose a key without gaining one. So a key is in its second
// bucket only if the last slot of its first is taken, and most lookups read one bucket.
// Access has static increment(counter) and exchange(slot, key), which return the old value.
template <class Access>
struct Region {
  Layout layout;
  std::uint32_t size;     // In buckets.
  Key* slots;             // All empty at the start,
  std::uint32_t* counts;  // and one zero per bucket.

  ASSAY_HOST_DEVICE bool try_first_bucket(Key key) const {
    const std::uint32_t bucket = layout.buckets_in_region(key, size).first;
    const std::uint32_t position = Access::increment(counts + bucket);
    if (position < bucket_slots) slots[bucket * bucket_slots + position] = key;
    return position < bucket_slots;
  }

  // Returns the number of evictions; more than `limit` means that a key was lost. If one thread
  // evicts from a slot that another has reserved and not yet written, they merely swap roles.
  ASSAY_HOST_DEVICE std::uint32_t place_overflow(Key key, std::uint32_t limit) const {
    std::uint32_t bucket = layout.buckets_in_region(key, size).second;
    for (std::uint32_t chain = 0; chain <= limit; ++chain) {
      std::uint32_t position = Access::increment(counts + bucket);
      if (position >= bucket_slots) position = scale((key + position) * xx::prime1, bucket_slots);
      key = Access::exchange(slots + bucket * bucket_slots + position, key);
      if (key == empty_slot) return chain;
      const BucketPair pair = layout.buckets_in_region(key, size);
      bucket = pair.first == bucket ? pair.second : pair.first;
    }
    return limit + 1;
  }
};

}  // namespace cuckoo
