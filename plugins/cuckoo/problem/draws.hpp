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

// For the draws in which no item depends on those before it.
template <class Key, class ValueAt>
void fill_in_threads(std::span<Key> items, ValueAt value_at) {
#pragma omp parallel for if (items.size() > 1 << 17)
  for (std::size_t index = 0; index < items.size(); ++index) {
    items[index] = static_cast<Key>(value_at(index));
  }
}

// Every key in order, and in the room that is left, copies of the last one scattered among them.
template <class Key>
void list_keys(const KeySet& set, std::span<Key> keys, assay::Random random) {
  if (keys.size() == set.size()) {
    fill_in_threads(keys, [&](std::size_t index) { return set.key(index); });
    return;
  }
  std::size_t next = 0;
  choose_some(keys, keys.size() - set.size(), random, [&](Key& key, bool is_copy) {
    key = static_cast<Key>(set.key(is_copy ? set.size() - 1 : next++));
  });
}

enum class Hits : bool { may_repeat, differ };

// Random keys, of which that share, rounded to a whole number, is in the set. Hits that differ
// are the keys in order, from index `first` on.
template <class Key>
void draw_queries(const KeySet& set, std::span<Key> queries, double hit_share, Hits hits,
                  assay::Random random, std::size_t first = 0) {
  const auto size = static_cast<std::uint32_t>(set.size());
  const std::size_t count = std::llround(hit_share * static_cast<double>(queries.size()));
  const auto draw = [&](bool hit, std::size_t hits_before, assay::Random& from) {
    if (!hit) return set.draw_absent(from);
    return set.key(hits == Hits::differ ? (first + hits_before) % size : from.below(size));
  };
  // If all are hits, or all are absent at the first try, each query takes two numbers.
  if (count == queries.size() || (count == 0 && !set.is_listed())) {
    fill_in_threads(queries, [&](std::size_t index) {
      assay::Random own = random;
      own.skip(2 * index + 1);
      return draw(count > 0, index, own);
    });
    return;
  }
  std::size_t hits_before = 0;
  choose_some(queries, count, random, [&](Key& query, bool hit) {
    query = static_cast<Key>(draw(hit, hits_before, random));
    hits_before += hit ? 1 : 0;
  });
}

}  // namespace cuckoo
