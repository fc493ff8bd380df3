#pragma once

#include "classic/table.hpp"

#include <assay/support/host_device.hpp>
#include <assay/support/random.hpp>

#include <cstdint>

namespace cuckoo {

enum class HashKind : std::uint8_t { xxhash, xxh32, linear };

namespace xx {

inline constexpr std::uint32_t prime1 = 2654435761;
inline constexpr std::uint32_t prime2 = 2246822519;
inline constexpr std::uint32_t prime3 = 3266489917;
inline constexpr std::uint32_t prime4 = 668265263;
inline constexpr std::uint32_t prime5 = 374761393;

ASSAY_HOST_DEVICE inline std::uint32_t rotate_left(std::uint32_t bits, int by) {
  return (bits << by) | (bits >> (32 - by));
}

ASSAY_HOST_DEVICE inline std::uint32_t absorb(std::uint32_t seed, Key key) {
  return prime4 * rotate_left(seed + prime5 + prime3 * key, 17);
}

// A bijection.
ASSAY_HOST_DEVICE inline std::uint32_t avalanche(std::uint32_t bits) {
  bits = (bits ^ (bits >> 15)) * prime2;
  bits = (bits ^ (bits >> 13)) * prime3;
  return bits ^ (bits >> 16);
}

}  // namespace xx

// XXH32 of the key's four little-endian bytes.
ASSAY_HOST_DEVICE inline std::uint32_t xxh32(std::uint32_t seed, Key key) {
  return xx::avalanche(xx::absorb(seed + 4, key));
}

// The lab's variation: it leaves out the length, and absorbs the key again byte by byte.
// Unlike XXH32 it is not a bijection.
ASSAY_HOST_DEVICE inline std::uint32_t xxhash_style(std::uint32_t seed, Key key) {
  std::uint32_t bits = xx::absorb(seed, key);
  for (int shift = 0; shift < 32; shift += 8) {
    bits = xx::prime1 * xx::rotate_left(bits + xx::prime5 * ((key >> shift) & 0xFF), 11);
  }
  return xx::avalanche(bits);
}

inline constexpr std::uint32_t linear_prime = 4294967291;  // The largest below 2^32.

ASSAY_HOST_DEVICE inline std::uint32_t linear_hash(std::uint32_t a, std::uint32_t c, Key key) {
  return static_cast<std::uint32_t>((std::uint64_t{a} * key + c) % linear_prime);
}

inline constexpr int max_hashes = 4;

// `count` functions from keys to the slots of an array, which they share or have a part each of.
struct HashFunctions {
  HashKind kind = HashKind::xxhash;
  int count = 2;
  std::uint32_t slots = 1;  // That each function reaches.
  std::uint32_t seeds[max_hashes] = {};
  std::uint32_t addends[max_hashes] = {};
  std::uint32_t stride = 0;  // From one function's part to the next.

  static HashFunctions over(std::uint32_t slots, HashKind kind, int count, bool separate) {
    return {.kind = kind,
            .count = count,
            .slots = separate ? slots / count : slots,
            .stride = separate ? slots / count : 0};
  }

  std::uint32_t total_slots() const { return slots + (count - 1) * stride; }

  void redraw(assay::Random& random) {
    for (int index = 0; index < count; ++index) {
      seeds[index] = 1 + random.below(linear_prime - 1);
      addends[index] = random.below(linear_prime);
    }
  }

  ASSAY_HOST_DEVICE std::uint32_t slot(int index, Key key) const {
    const std::uint32_t start = index * stride;
    switch (kind) {
      case HashKind::xxhash: return start + xxhash_style(seeds[index], key) % slots;
      case HashKind::xxh32: return start + xxh32(seeds[index], key) % slots;
      default: return start + linear_hash(seeds[index], addends[index], key) % slots;
    }
  }
};

}  // namespace cuckoo
