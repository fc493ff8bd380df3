// The arrays that a table is given, made from a KeySet.
#pragma once

#include "problem/key_set.hpp"

#include <cmath>
#include <span>

namespace cuckoo {

// Calls choose(item, chosen) for each item, with `chosen` true for `count` random ones.
template <class Key, class Choose>
void choose_some(std::span<Key> items, std::size_t count, assay::Random& random, Choose choose) {
  auto left = static_cast<std::uint32_t>(items.size());
  for (Key& item : items) {
    const bool chosen = random.below(left--) < count;
    count -= chosen ? 1 : 0;
    choose(item, chosen);
  }
}

// Every key in order, and in the room that is left, copies of the last one scattered among them.
template <class Key>
void list_keys(const KeySet& set, std::span<Key> keys, assay::Random random) {
  std::size_t next = 0;
  choose_some(keys, keys.size() - set.size(), random, [&](Key& key, bool is_copy) {
    key = static_cast<Key>(set.key(is_copy ? set.size() - 1 : next++));
  });
}

enum class Hits : bool { may_repeat, differ };

// Random keys, of which that share, rounded to a whole number, is in the set.
template <class Key>
void draw_queries(const KeySet& set, std::span<Key> queries, double hit_share, Hits hits,
                  assay::Random random) {
  const auto size = static_cast<std::uint32_t>(set.size());
  const std::size_t count = std::llround(hit_share * static_cast<double>(queries.size()));
  std::size_t next = 0;
  choose_some(queries, count, random, [&](Key& query, bool hit) {
    query = static_cast<Key>(!hit                   ? set.draw_absent(random)
                             : hits == Hits::differ ? set.key(next++)
                                                    : set.key(random.below(size)));
  });
}

}  // namespace cuckoo
