// Checks that know nothing of any table's hashing. Each returns what is wrong, or "".
#pragma once

#include "key_set.hpp"

#include <span>
#include <string>

namespace cuckoo {

// found[i] must be 1 if queries[i] is in the set, and 0 if not.
std::string check_answers(const KeySet& keys, std::span<const Key> queries,
                          std::span<const std::uint8_t> found);

// The slots must hold every key but the empty marker exactly once, and nothing else.
std::string check_slots(const KeySet& keys, std::span<const Key> slots);

}  // namespace cuckoo
