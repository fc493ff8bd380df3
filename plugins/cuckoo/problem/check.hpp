// Checks that know nothing of any table's hashing. Each returns what is wrong, or "".
// `values` is empty for a set.
#pragma once

#include "problem/key_set.hpp"

#include <array>
#include <atomic>
#include <span>
#include <string>

namespace cuckoo {

inline std::string absence(const KeySet& keys, std::uint64_t key) {
  return keys.index_of(key) < keys.size() ? "was erased" : "was never inserted";
}

// The lowest index below `count` that is faulty, or `count`. Threads share a long search.
template <class IsFaulty>
std::size_t first_faulty(std::size_t count, IsFaulty is_faulty) {
  std::size_t first = count;
#pragma omp parallel for schedule(dynamic, 1 << 16) reduction(min : first) if (count > 1 << 17)
  for (std::size_t index = 0; index < count; ++index) {
    if (is_faulty(index)) first = std::min(first, index);
  }
  return first;
}

// found[i] must be 1 if queries[i] is in the set, with its value, and both must be 0 if not.
template <class Key>
std::string check_answers(const KeySet& keys, std::span<const Key> queries,
                          std::span<const std::uint8_t> found, std::span<const Key> values = {}) {
  using std::to_string;
  const auto value_of = [](Key key, bool stored) {
    return static_cast<Key>(stored ? value_for(key) : 0);
  };
  const std::size_t wrong = first_faulty(queries.size(), [&](std::size_t index) {
    const bool stored = keys.contains(queries[index]);
    return found[index] != (stored ? 1 : 0) ||
           (!values.empty() && values[index] != value_of(queries[index], stored));
  });
  if (wrong == queries.size()) return {};
  const Key key = queries[wrong];
  const bool stored = keys.contains(key);
  if (found[wrong] != (stored ? 1 : 0)) {
    return "found[" + to_string(wrong) + "] is " + to_string(found[wrong]) + ", but key " +
           to_string(key) + " " + (stored ? "was inserted" : absence(keys, key));
  }
  return "the value found for key " + to_string(key) + " is " + to_string(values[wrong]) +
         ", not " + to_string(value_of(key, stored));
}

// The slots must hold every key but all ones exactly once, with its value, and nothing else.
template <class Key>
std::string check_slots(const KeySet& keys, std::span<const Key> slots,
                        std::span<const Key> values = {}) {
  using std::to_string;
  constexpr Key free_slot = ~Key{0};
  std::vector<std::atomic<std::uint32_t>> seen(keys.size() / 32 + 1);  // A bit for each key.
  const auto bit_of = [](std::uint64_t index) { return 1U << index % 32; };
  const auto has_wrong_value = [&](std::size_t slot) {
    return !values.empty() && values[slot] != static_cast<Key>(value_for(slots[slot]));
  };
  // The first faulty slot of a batch. Its keys are listed first, so that their bits can be fetched
  // ahead: atomics wait for memory.
  constexpr std::size_t batch = 256;
  const auto check_batch = [&](std::size_t first) {
    std::array<std::size_t, batch> taken;
    std::array<std::uint64_t, batch> indices;
    std::size_t count = 0;
    for (std::size_t slot = first; slot < std::min(first + batch, slots.size()); ++slot) {
      taken[count] = slot;
      count += slots[slot] != free_slot ? 1 : 0;
    }
    for (std::size_t next = 0; next < count; ++next) {
      indices[next] = keys.index_of(slots[taken[next]]);
      __builtin_prefetch(&seen[std::min<std::uint64_t>(indices[next], keys.size()) / 32], 1);
    }
    for (std::size_t next = 0; next < count; ++next) {
      const std::uint64_t index = indices[next];
      if (!keys.holds_index(index) || has_wrong_value(taken[next]) ||
          (seen[index / 32].fetch_or(bit_of(index)) & bit_of(index)) != 0) {
        return taken[next];
      }
    }
    return slots.size();
  };
  std::size_t wrong = slots.size();
#pragma omp parallel for schedule(dynamic, 256) reduction(min : wrong) if (slots.size() > 1 << 17)
  for (std::size_t first = 0; first < slots.size(); first += batch) {
    wrong = std::min(wrong, check_batch(first));
  }
  if (wrong < slots.size()) {
    const Key key = slots[wrong];
    return "slot " + to_string(wrong) + " holds " + to_string(key) +
           (!keys.contains(key)      ? ", which " + absence(keys, key)
            : has_wrong_value(wrong) ? " with the wrong value"
                                     : ", as does another");
  }
  const std::size_t lost = first_faulty(keys.size(), [&](std::size_t index) {
    return (seen[index / 32] & bit_of(index)) == 0 && keys.holds_index(index) &&
           keys.key(index) != free_slot;
  });
  return lost < keys.size() ? "key " + to_string(keys.key(lost)) + " is in no slot" : "";
}

}  // namespace cuckoo
