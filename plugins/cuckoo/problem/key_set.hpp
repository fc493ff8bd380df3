#pragma once

#include <assay/support/random.hpp>

#include <algorithm>
#include <bit>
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
  bool is_listed() const { return order_ == Order::listed; }

  std::uint64_t key(std::uint64_t index) const {
    if (is_listed()) return listed_[index];
    const std::uint64_t place = exchanged(index);
    return order_ == Order::random ? shuffle(place) ^ offset_
                                   : rotate_left(place - 1, stride_bits_);
  }

  // At least size() for any other key.
  std::uint64_t index_of(std::uint64_t key) const {
    if (is_listed()) {
      const auto place = std::lower_bound(listed_.begin(), listed_.end(), key);
      return place != listed_.end() && *place == key ? place - listed_.begin() : size_;
    }
    return exchanged(order_ == Order::random ? unshuffle(key ^ offset_)
                                             : (rotate_left(key, -stride_bits_) + 1) & ones_);
  }

  // Of the keys as first generated, exchanges those from `begin` to `end` for as many from a random
  // place further on in the permutation. An empty range brings the first ones back.
  void replace(std::uint64_t begin, std::uint64_t end, assay::Random random);

  bool holds_index(std::uint64_t index) const {
    return index < size_ && (erased_.empty() || !erased_[index]);
  }
  bool contains(std::uint64_t key) const { return holds_index(index_of(key)); }
  void erase(std::uint64_t key);
  void undo_erasures() { erased_.clear(); }

  std::uint64_t draw_absent(assay::Random& random) const;

 private:
  static constexpr std::uint32_t factor32 = 0x45D9F3B;
  static constexpr std::uint32_t inverse32 = 0x119DE1F3;
  static constexpr std::uint64_t factor64 = 0xD6E8FEB86659FD93;
  static constexpr std::uint64_t inverse64 = 0xCFEE444D8B59A89B;
  static_assert(factor32 * inverse32 == 1 && factor64 * inverse64 == 1);

  // With the inverse factor and the negated salt, this undoes itself.
  template <class Word>
  static Word scramble(Word bits, Word salt, Word factor) {
    const auto once = [factor](Word word) -> Word {
      constexpr int half = 4 * sizeof(Word);
      word = (word ^ (word >> half)) * factor;
      word = (word ^ (word >> half)) * factor;
      return word ^ (word >> half);
    };
    return once(once(bits) + salt);
  }

  std::uint64_t shuffle(std::uint64_t index) const {
    return bits_ == 32 ? scramble<std::uint32_t>(index, salt_, factor32)
                       : scramble(index, salt_, factor64);
  }
  std::uint64_t unshuffle(std::uint64_t bits) const {
    return bits_ == 32 ? scramble<std::uint32_t>(bits, 0 - salt_, inverse32)
                       : scramble(bits, 0 - salt_, inverse64);
  }
  std::uint64_t rotate_left(std::uint64_t bits, int by) const {
    return bits_ == 32 ? std::rotl(static_cast<std::uint32_t>(bits), by) : std::rotl(bits, by);
  }
  // It undoes itself.
  std::uint64_t exchanged(std::uint64_t index) const {
    const std::uint64_t within = index - replaced_from_;
    return within < replaced_               ? index + distance_
           : within - distance_ < replaced_ ? index - distance_
                                            : index;
  }

  std::size_t size_;
  Order order_;
  int bits_;
  std::uint64_t ones_;
  std::uint64_t salt_ = 0;
  std::uint64_t offset_ = 0;
  int stride_bits_ = 0;
  std::uint64_t replaced_from_ = 0;
  std::uint64_t replaced_ = 0;
  std::uint64_t distance_ = 0;
  std::vector<std::uint64_t> listed_;
  std::vector<bool> erased_;
};

// The value stored with a key, before it is cut to the key's width. It is odd, since absent keys
// give 0.
inline std::uint64_t value_for(std::uint64_t key) {
  return assay::Random(key).next() | 1;
}

}  // namespace cuckoo
