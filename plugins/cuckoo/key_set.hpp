#pragma once

#include "table.hpp"

#include <assay/support/random.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace cuckoo {

// The first `size` values of a permutation of all 32-bit keys. Inverting it answers membership
// exactly, with no table. The first key is always the empty marker, the one most often mishandled.
class KeySet {
 public:
  enum class Order : std::uint8_t { random, sequential };

  KeySet(std::uint32_t size, Order order, std::uint64_t seed);

  std::uint32_t size() const { return size_; }
  Key key(std::uint32_t index) const;
  std::uint32_t index_of(Key key) const;
  bool contains(Key key) const { return index_of(key) < size_; }

  void list(std::span<Key> keys) const;
  // Random keys, of which that share, rounded to a whole number, is in the set.
  void draw(std::span<Key> queries, double hit_share, assay::Random random) const;

 private:
  std::uint32_t size_;
  Order order_;
  std::uint32_t salt_;
  std::uint32_t offset_;
};

}  // namespace cuckoo
