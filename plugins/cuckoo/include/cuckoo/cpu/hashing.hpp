// Hashing a block of keys at a time, which the compiler turns into vector instructions.
#pragma once

#include <cuckoo/layout.hpp>

#include <assay/support/simd.hpp>

#include <algorithm>
#include <array>

namespace cuckoo::detail {

inline constexpr std::size_t block_keys = 1024;
using BlockWords = std::array<std::uint32_t, block_keys>;

// words[i] = of(keys[i]), for a block at most.
template <class Key, class Of>
void map_block(std::span<const Key> keys, BlockWords& words, Of of) {
  assay::with_simd([keys, to = words.data(), of] {
    const Of local = of;  // Which no store can change.
    const Key* from = keys.data();
    for (std::size_t index = 0, count = keys.size(); index < count; ++index) {
      to[index] = local(from[index]);
    }
  });
}

// Calls visit(index, of(keys[index])) for each key in turn.
template <class Key, class Of, class Visit>
void for_each_mapped(std::span<const Key> keys, Of of, Visit visit) {
  constexpr std::size_t step = 256;
  BlockWords words;
  for (std::size_t begin = 0; begin < keys.size(); begin += step) {
    const std::size_t count = std::min(step, keys.size() - begin);
    map_block(keys.subspan(begin, count), words, of);
    // Memory works on the next keys while these are visited.
    for (std::size_t ahead = begin + step; ahead < std::min(begin + 2 * step, keys.size());
         ahead += 64 / sizeof(Key)) {
      __builtin_prefetch(&keys[ahead]);
    }
#pragma GCC unroll 4
    for (std::size_t at = 0; at < count; ++at) visit(begin + at, words[at]);
  }
}

template <class Key>
std::span<const Key> block_at(std::span<const Key> keys, std::size_t begin) {
  return keys.subspan(begin, std::min(block_keys, keys.size() - begin));
}

}  // namespace cuckoo::detail
