#include "problem/key_set.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace cuckoo {
namespace {

constexpr std::uint32_t factor32 = 0x45D9F3B;
constexpr std::uint32_t inverse32 = 0x119DE1F3;
constexpr std::uint64_t factor64 = 0xD6E8FEB86659FD93;
constexpr std::uint64_t inverse64 = 0xCFEE444D8B59A89B;
static_assert(factor32 * inverse32 == 1 && factor64 * inverse64 == 1);

// With the inverse factor, this undoes itself.
template <class Word>
Word scramble(Word bits, Word factor) {
  constexpr int half = 4 * sizeof(Word);
  bits = (bits ^ (bits >> half)) * factor;
  bits = (bits ^ (bits >> half)) * factor;
  return bits ^ (bits >> half);
}

template <class Word>
Word scramble_twice(Word bits, Word salt, Word factor) {
  return scramble<Word>(scramble(bits, factor) + salt, factor);
}

std::uint64_t all_ones(int bits) {
  return ~std::uint64_t{0} >> (64 - bits);
}

}  // namespace

KeySet::KeySet(std::size_t size, Order order, std::uint64_t seed, int bits)
    : size_(size),
      order_(order),
      bits_(bits),
      ones_(all_ones(bits)),
      salt_(assay::Random(seed).next32()),
      stride_bits_(order == Order::strided ? bits - static_cast<int>(std::bit_width(size)) : 0) {
  offset_ = shuffle(0) ^ ones_;
}

KeySet::KeySet(std::vector<std::uint64_t> listed, int bits)
    : order_(Order::listed), bits_(bits), ones_(all_ones(bits)), listed_(std::move(listed)) {
  std::sort(listed_.begin(), listed_.end());
  listed_.erase(std::unique(listed_.begin(), listed_.end()), listed_.end());
  size_ = listed_.size();
}

std::uint64_t KeySet::shuffle(std::uint64_t index) const {
  return bits_ == 32 ? scramble_twice<std::uint32_t>(index, salt_, factor32)
                     : scramble_twice(index, salt_, factor64);
}

std::uint64_t KeySet::rotate_left(std::uint64_t bits, int by) const {
  return bits_ == 32 ? std::rotl(static_cast<std::uint32_t>(bits), by) : std::rotl(bits, by);
}

std::uint64_t KeySet::key(std::uint64_t index) const {
  if (order_ == Order::listed) return listed_[index];
  return order_ == Order::random ? shuffle(index) ^ offset_ : rotate_left(index - 1, stride_bits_);
}

std::uint64_t KeySet::index_of(std::uint64_t key) const {
  if (order_ == Order::listed) {
    const auto place = std::lower_bound(listed_.begin(), listed_.end(), key);
    return place != listed_.end() && *place == key ? place - listed_.begin() : size_;
  }
  if (order_ != Order::random) return (rotate_left(key, -stride_bits_) + 1) & ones_;
  return bits_ == 32 ? scramble_twice<std::uint32_t>(key ^ offset_, 0 - salt_, inverse32)
                     : scramble_twice(key ^ offset_, 0 - salt_, inverse64);
}

void KeySet::erase(std::uint64_t key) {
  erased_.resize(size_);
  if (const std::uint64_t index = index_of(key); index < size_) erased_[index] = true;
}

std::uint64_t KeySet::draw_absent(assay::Random& random) const {
  if (order_ != Order::listed) {
    return key(size_ + (bits_ == 32 ? random.below(ones_ - size_ + 1) : random.next() >> 1));
  }
  for (;;) {
    if (const std::uint64_t drawn = random.next() & ones_; index_of(drawn) >= size_) return drawn;
  }
}

}  // namespace cuckoo
