// Checks that know nothing of any table's hashing. Each returns what is wrong, or "".
// `values` is empty for a set.
#pragma once

#include "problem/key_set.hpp"

#include <span>
#include <string>

namespace cuckoo {

inline std::string absence(const KeySet& keys, std::uint64_t key) {
  return keys.index_of(key) < keys.size() ? "was erased" : "was never inserted";
}

// found[i] must be 1 if queries[i] is in the set, with its value, and both must be 0 if not.
template <class Key>
std::string check_answers(const KeySet& keys, std::span<const Key> queries,
                          std::span<const std::uint8_t> found, std::span<const Key> values = {}) {
  using std::to_string;
  for (std::size_t index = 0; index < queries.size(); ++index) {
    const Key key = queries[index];
    const bool stored = keys.contains(key);
    if (found[index] != (stored ? 1 : 0)) {
      return "found[" + to_string(index) + "] is " + to_string(found[index]) + ", but key " +
             to_string(key) + " " + (stored ? "was inserted" : absence(keys, key));
    }
    if (values.empty()) continue;
    const auto expected = static_cast<Key>(stored ? value_for(key) : 0);
    if (values[index] != expected) {
      return "the value found for key " + to_string(key) + " is " + to_string(values[index]) +
             ", not " + to_string(expected);
    }
  }
  return {};
}

// The slots must hold every key but all ones exactly once, with its value, and nothing else.
template <class Key>
std::string check_slots(const KeySet& keys, std::span<const Key> slots,
                        std::span<const Key> values = {}) {
  using std::to_string;
  constexpr Key free_slot = ~Key{0};
  std::vector<bool> seen(keys.size());
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    const Key key = slots[slot];
    if (key == free_slot) continue;
    const auto fault = [&](const std::string& cause) {
      return "slot " + to_string(slot) + " holds " + to_string(key) + cause;
    };
    const std::uint64_t index = keys.index_of(key);
    if (!keys.holds_index(index)) return fault(", which " + absence(keys, key));
    if (seen[index]) return fault(", as does an earlier one");
    if (!values.empty() && values[slot] != static_cast<Key>(value_for(key))) {
      return fault(" with the wrong value");
    }
    seen[index] = true;
  }
  for (std::size_t index = 0; index < seen.size(); ++index) {
    if (seen[index] || !keys.holds_index(index) || keys.key(index) == free_slot) continue;
    return "key " + to_string(keys.key(index)) + " is in no slot";
  }
  return {};
}

}  // namespace cuckoo
