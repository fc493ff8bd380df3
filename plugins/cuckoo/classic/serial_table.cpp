#include "classic/serial_table.hpp"

#include "classic/chain.hpp"

#include <algorithm>
#include <utility>

namespace cuckoo {

BuildReport SerialTable::build(std::span<const Key> keys, std::uint64_t seed) {
  return build_with_retries(limits_, seed, [&](assay::Random& random) {
    hashes_.redraw(random);
    return attempt(keys);
  });
}

std::uint32_t SerialTable::attempt(std::span<const Key> keys) {
  std::fill(slots_.begin(), slots_.end(), empty_slot);
  has_marker_ = false;
  const auto exchange = [&](std::uint32_t slot, Key key) {
    return std::exchange(slots_[slot], key);
  };
  const auto never = [](std::uint32_t /*chain*/) { return false; };
  std::uint32_t longest = 0;
  for (const Key key : keys) {
    if (key == empty_slot) {
      has_marker_ = true;
      continue;
    }
    longest = std::max(longest, insert_chain(hashes_, key, limits_.chain, exchange, never));
    if (longest > limits_.chain) break;
  }
  return longest;
}

void SerialTable::find(std::span<const Key> queries, std::span<std::uint8_t> found) const {
  for (std::size_t index = 0; index < queries.size(); ++index) {
    found[index] = classic_contains(hashes_, slots_.data(), has_marker_, queries[index]) ? 1 : 0;
  }
}

}  // namespace cuckoo
