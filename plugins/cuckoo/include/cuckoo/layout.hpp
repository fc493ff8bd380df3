// Where a key may be.
//
// A key hashes to a region, and has two buckets there. A region fits in shared memory or in cache,
// so it is built there alone. It gets the buckets that its own keys need and an equal share of the
// rest, so that a table that is 99% full has no region that is overfull.
#pragma once

#include <cuckoo/common.hpp>

#include <cmath>

namespace cuckoo::detail {

// Maps 32 uniform bits to [0, limit), by way of the high ones.
ASSAY_HOST_DEVICE inline std::uint32_t scale(std::uint32_t bits, std::uint32_t limit) {
#ifdef __CUDA_ARCH__
  return __umulhi(bits, limit);
#else
  return static_cast<std::uint32_t>((std::uint64_t{bits} * limit) >> 32);
#endif
}

ASSAY_HOST_DEVICE inline std::uint32_t buckets_needed(std::size_t keys) {
  return keys == 0 ? 1 : static_cast<std::uint32_t>((keys + bucket_slots - 1) / bucket_slots);
}

// More than any of several regions gets, if they share distinct keys with this mean.
inline std::size_t far_above(double mean) {
  return static_cast<std::size_t>(mean + 8 * std::sqrt(mean)) + 16;
}

struct Hash {
  std::uint32_t first;   // Chooses the region and the first bucket,
  std::uint32_t second;  // and the second bucket.
};

struct BucketPair {
  std::uint32_t first;
  std::uint32_t second;

  ASSAY_HOST_DEVICE std::uint32_t other_than(std::uint32_t bucket) const {
    return bucket == first ? second : first;
  }
};

struct Layout {
  std::uint32_t buckets = 1;
  std::uint32_t regions = 1;
  std::uint64_t seed = 0;

  void divide(std::size_t slots, std::uint32_t region_buckets) {
    buckets = static_cast<std::uint32_t>(slots / bucket_slots);
    regions = (buckets + region_buckets - 1) / region_buckets;
  }

  // A bijection, so no two keys collide under every seed. The factors are xxHash's primes.
  template <class Key>
  ASSAY_HOST_DEVICE Hash hash(Key key) const {
    if constexpr (sizeof(Key) == 4) {
      std::uint32_t bits = key * 0x9E3779B1U + static_cast<std::uint32_t>(seed);
      bits = (bits ^ (bits >> 15)) * 0x85EBCA77U;
      bits = (bits ^ (bits >> 13)) * 0xC2B2AE3DU;
      return {bits, bits * 0x27D4EB2FU};
    } else {
      std::uint64_t bits = key * 0x9E3779B185EBCA87U + seed;
      bits = (bits ^ (bits >> 32)) * 0xC2B2AE3D27D4EB4FU;
      bits = (bits ^ (bits >> 32)) * 0x165667B19E3779F9U;
      return {static_cast<std::uint32_t>(bits >> 32), static_cast<std::uint32_t>(bits)};
    }
  }

  ASSAY_HOST_DEVICE std::uint32_t region(Hash hash) const { return scale(hash.first, regions); }

  // Within its region of `size` buckets. They differ unless there is only one.
  ASSAY_HOST_DEVICE BucketPair in_region(Hash hash, std::uint32_t size) const {
    const std::uint32_t first = scale(hash.first * regions, size);  // What region() left over.
    const std::uint32_t second = first + 1 + scale(hash.second, size - 1);
    return {first, second < size ? second : second - size};
  }

  // `directory` has each region's first bucket, and then the number of buckets.
  ASSAY_HOST_DEVICE BucketPair in_table(Hash hash, const std::uint32_t* directory) const {
    const std::uint32_t* entry = directory + region(hash);
    const std::uint32_t start = entry[0];
    const BucketPair local = in_region(hash, entry[1] - start);
    return {start + local.first, start + local.second};
  }
};

// The part of `spare` that goes to the first `regions_before` of `regions`.
ASSAY_HOST_DEVICE inline std::size_t share_of(std::size_t spare, std::uint32_t regions_before,
                                              std::uint32_t regions) {
  return spare * regions_before / regions;
}

// The slot to evict from in a full bucket. The step keeps a chain from going round in a circle.
ASSAY_HOST_DEVICE inline std::uint32_t victim(std::uint32_t salt, std::uint32_t step) {
  const std::uint32_t bits = (salt + step * 0x85EBCA77U) * 0x9E3779B1U;
  return scale((bits ^ (bits >> 15)) * 0xC2B2AE3DU, bucket_slots);
}

}  // namespace cuckoo::detail
