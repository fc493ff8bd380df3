#pragma once

#include <assay/support/random.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cuckoo {

// What a table should hold, known without hashing. Generated keys are the first `size` values of a
// permutation of all keys, so inverting it answers membership exactly. The first is always all
// ones, the key most often mishandled. Listed keys are kept sorted.
class KeySet {
 public:
  enum class Order : std::uint8_t { random, sequential, strided, listed };

  // `bits` is 32 or 64.
  KeySet(std::size_t size, Order order, std::uint64_t seed, int bits = 32);
  KeySet(std::vector<std::uint64_t> listed, int bits);

  // Erased keys still count here, and keep their index.
  std::size_t size() const { return size_; }
  std::uint64_t key(std::uint64_t index) const;
  // At least size() for any other key.
  std::uint64_t index_of(std::uint64_t key) const;

  bool holds_index(std::uint64_t index) const {
    return index < size_ && (erased_.empty() || !erased_[index]);
  }
  bool contains(std::uint64_t key) const { return holds_index(index_of(key)); }
  void erase(std::uint64_t key);

  std::uint64_t draw_absent(assay::Random& random) const;

 private:
  std::uint64_t shuffle(std::uint64_t index) const;
  std::uint64_t rotate_left(std::uint64_t bits, int by) const;

  std::size_t size_;
  Order order_;
  int bits_;
  std::uint64_t ones_;
  std::uint64_t salt_ = 0;
  std::uint64_t offset_ = 0;
  int stride_bits_ = 0;
  std::vector<std::uint64_t> listed_;
  std::vector<bool> erased_;
};

// The value stored with a key, before it is cut to the key's width. It is odd, since absent keys
// give 0.
inline std::uint64_t value_for(std::uint64_t key) {
  return assay::Random(key).next() | 1;
}

}  // namespace cuckoo
