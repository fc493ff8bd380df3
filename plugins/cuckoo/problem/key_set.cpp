#include "problem/key_set.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace cuckoo {
namespace {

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

void KeySet::replace(std::uint64_t begin, std::uint64_t end, assay::Random random) {
  replaced_from_ = begin;
  replaced_ = end > begin ? end - begin : 0;
  const std::uint64_t least = size_ - std::min<std::uint64_t>(begin, size_);
  const std::uint64_t most = ones_ - size_ + 1;
  distance_ = least + random.next() % std::max<std::uint64_t>(most - least, 1);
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
