#include "check.hpp"

#include <algorithm>
#include <vector>

namespace cuckoo {

using std::to_string;

std::string check_answers(const KeySet& keys, std::span<const Key> queries,
                          std::span<const std::uint8_t> found) {
  for (std::size_t index = 0; index < queries.size(); ++index) {
    const bool stored = keys.contains(queries[index]);
    if (found[index] == (stored ? 1 : 0)) continue;
    return "found[" + to_string(index) + "] is " + to_string(found[index]) + ", but key " +
           to_string(queries[index]) + (stored ? " was inserted" : " was never inserted");
  }
  return {};
}

std::string check_slots(const KeySet& keys, std::span<const Key> slots) {
  std::vector<bool> seen(keys.size());
  seen[keys.index_of(empty_slot)] = true;
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    if (slots[slot] == empty_slot) continue;
    const std::uint32_t index = keys.index_of(slots[slot]);
    if (index >= keys.size() || seen[index]) {
      return "slot " + to_string(slot) + " holds " + to_string(slots[slot]) +
             (index < keys.size() ? ", as does an earlier one" : ", which was never inserted");
    }
    seen[index] = true;
  }
  const auto lost = std::find(seen.begin(), seen.end(), false);
  if (lost == seen.end()) return {};
  return "key " + to_string(keys.key(static_cast<std::uint32_t>(lost - seen.begin()))) +
         " is in no slot";
}

}  // namespace cuckoo
