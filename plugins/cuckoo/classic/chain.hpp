// The classic algorithm for one key, as the CPU and the GPU both run it.
#pragma once

#include "classic/hashes.hpp"

namespace cuckoo {

// Where a key goes when it is evicted from `current`: to its next position, cyclically.
// Positions that coincide with the current one are passed over.
ASSAY_HOST_DEVICE inline std::uint32_t next_slot(const HashFunctions& hashes, Key key,
                                                 std::uint32_t current) {
  const std::uint32_t first = hashes.slot(0, key);
  bool reached = first == current;
  for (int index = 1; index < hashes.count; ++index) {
    const std::uint32_t slot = hashes.slot(index, key);
    if (reached && slot != current) return slot;
    reached |= slot == current;
  }
  return first;
}

// Returns the number of evictions. More than `bound` means failure: some key, usually not this
// one, is then in no slot. `exchange(slot, key)` swaps a key in and returns the one it displaced;
// `abandoned(chain)` may cut the work short when the attempt has failed elsewhere.
template <class Exchange, class Abandoned>
ASSAY_HOST_DEVICE std::uint32_t insert_chain(const HashFunctions& hashes, Key key,
                                             std::uint32_t bound, Exchange exchange,
                                             Abandoned abandoned) {
  std::uint32_t slot = hashes.slot(0, key);
  for (std::uint32_t chain = 0; chain <= bound && !abandoned(chain); ++chain) {
    key = exchange(slot, key);
    if (key == empty_slot) return chain;
    slot = next_slot(hashes, key, slot);
  }
  return bound + 1;
}

// A key reaches a position only by eviction from the earlier ones, and a slot never empties again,
// so the search can stop at the first free slot.
ASSAY_HOST_DEVICE inline bool classic_contains(const HashFunctions& hashes, const Key* slots,
                                               bool has_marker, Key key) {
  if (key == empty_slot) return has_marker;
  for (int index = 0; index < hashes.count; ++index) {
    const Key held = slots[hashes.slot(index, key)];
    if (held == key) return true;
    if (held == empty_slot) break;
  }
  return false;
}

}  // namespace cuckoo
