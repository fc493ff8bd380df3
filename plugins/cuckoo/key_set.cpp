#include "key_set.hpp"

#include <cmath>

namespace cuckoo {
namespace {

constexpr std::uint32_t multiplier = 0x45D9F3B;
constexpr std::uint32_t inverse_multiplier = 0x119DE1F3;
static_assert(multiplier * inverse_multiplier == 1);

// With the inverse factor, this undoes itself.
std::uint32_t scramble(std::uint32_t bits, std::uint32_t factor) {
  bits = (bits ^ (bits >> 16)) * factor;
  bits = (bits ^ (bits >> 16)) * factor;
  return bits ^ (bits >> 16);
}

std::uint32_t shuffle(std::uint32_t index, std::uint32_t salt) {
  return scramble(scramble(index, multiplier) + salt, multiplier);
}

}  // namespace

KeySet::KeySet(std::uint32_t size, Order order, std::uint64_t seed)
    : size_(size),
      order_(order),
      salt_(assay::Random(seed).next32()),
      offset_(shuffle(0, salt_) ^ empty_slot) {}

Key KeySet::key(std::uint32_t index) const {
  return order_ == Order::sequential ? index + empty_slot : shuffle(index, salt_) ^ offset_;
}

std::uint32_t KeySet::index_of(Key key) const {
  if (order_ == Order::sequential) return key - empty_slot;
  return scramble(scramble(key ^ offset_, inverse_multiplier) - salt_, inverse_multiplier);
}

void KeySet::list(std::span<Key> keys) const {
  for (std::uint32_t index = 0; index < size_; ++index) keys[index] = key(index);
}

void KeySet::draw(std::span<Key> queries, double hit_share, assay::Random random) const {
  auto left = static_cast<std::uint32_t>(queries.size());
  auto hits_left = static_cast<std::uint32_t>(std::llround(hit_share * left));
  const std::uint32_t absent = 0 - size_;  // 2^32 - size
  for (Key& query : queries) {
    const bool hit = random.below(left--) < hits_left;
    hits_left -= hit ? 1 : 0;
    query = key(hit ? random.below(size_) : size_ + random.below(absent));
  }
}

}  // namespace cuckoo
