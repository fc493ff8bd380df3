// What CpuTable and GpuTable must both do.
#pragma once

#include "any_table.hpp"
#include "problem/key_set.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace cuckoo {

// Does everything to the table and to a std::unordered_map, and compares.
class Mirrored {
 public:
  explicit Mirrored(std::unique_ptr<AnyTable> made) : table(std::move(made)) {}

  // False if the table was full. Each insertion brings other values.
  bool insert(const Words& keys) {
    ++insertions_;
    Words values(keys.size());
    for (std::size_t index = 0; index < keys.size() && table->is_map; ++index) {
      values[index] = (value_for(keys[index]) + insertions_) & table->ones;
    }
    const std::size_t before = model.size();
    try {
      const std::size_t added = table->insert(keys, values);
      for (std::size_t at = 0; at < keys.size(); ++at) model.emplace(keys[at], values[at]);
      REQUIRE(added == model.size() - before);
      return true;
    } catch (const TableFull&) {
      auto wanted = model;
      const auto taken = table->find(keys);
      for (std::size_t at = 0; at < keys.size(); ++at) {
        wanted.emplace(keys[at], values[at]);
        if (taken[at]) model.emplace(keys[at], values[at]);
      }
      REQUIRE(wanted.size() * 100 > table->capacity * 99);
      return false;
    }
  }

  void erase(const Words& keys) {
    std::size_t erased = 0;
    for (const std::uint64_t key : keys) erased += model.erase(key);
    REQUIRE(table->erase(keys) == erased);
  }

  void find(const Words& queries) {
    const auto answers = table->find(queries);
    std::size_t wrong = 0;
    for (std::size_t index = 0; index < queries.size(); ++index) {
      const auto place = model.find(queries[index]);
      wrong += (place == model.end() ? !answers[index] : answers[index] == place->second) ? 0 : 1;
    }
    REQUIRE(wrong == 0);
    REQUIRE(table->size() == model.size());
  }

  // Every key is found, and no slot is taken beyond theirs: none is there twice.
  void check_whole() {
    Words queries{0, 1, table->ones - 1, table->ones};
    for (const auto& entry : model) queries.push_back(entry.first);
    find(queries);
    const Words slots = table->slots();
    const std::size_t taken = slots.size() - std::count(slots.begin(), slots.end(), table->ones);
    REQUIRE(taken + model.count(table->ones) == model.size());
  }

  Words keys(std::size_t count, KeySet::Order order = KeySet::Order::random) const {
    const KeySet set(count, order, count, std::bit_width(table->ones));
    Words listed(count);
    for (std::size_t index = 0; index < count; ++index) listed[index] = set.key(index);
    return listed;
  }

  std::unique_ptr<AnyTable> table;
  std::unordered_map<std::uint64_t, std::uint64_t> model;

 private:
  std::uint64_t insertions_ = 0;
};

// Batches of every size, from few enough keys to meet again, and enough to fill the table.
inline void check_random_operations(const MakeTable& make, std::size_t slots, int steps,
                                    std::uint64_t seed) {
  CAPTURE(slots, seed);
  Mirrored both(make(slots));
  assay::Random random(seed);
  Words pool = both.keys(slots + slots / 8 + 2);
  pool[1] = 0;
  for (int step = 0; step < steps; ++step) {
    CAPTURE(step);
    Words batch(random.below(1 + (3 * slots >> random.below(8))));
    const std::uint32_t choices = random.below(8) == 0 ? 3 : pool.size();
    for (std::uint64_t& key : batch) key = pool[random.below(choices)];
    const std::uint32_t action = random.below(20);
    if (action < 12) {
      both.insert(batch);
    } else if (action < 16) {
      both.erase(batch);
    } else if (action == 16) {
      both.table->clear(step);
      both.model.clear();
    }
    both.find(batch);
    if (step % 8 == 7) both.check_whole();
  }
}

// At load 0.99, and at the first attempt: no pattern takes a slow path.
inline void check_patterns(const MakeTable& make, std::size_t count) {
  using Order = KeySet::Order;
  for (const Order order : {Order::random, Order::sequential, Order::strided}) {
    CAPTURE(count, order);
    Mirrored both(make(count + count / 100));
    Words keys = both.keys(count, order);
    REQUIRE(both.insert(keys));
    CHECK(both.table->effort().rebuilds == 0);
    both.check_whole();
    for (std::uint64_t& key : keys) key = (key + 1) & both.table->ones;
    both.find(keys);
  }
}

inline void check_repeats(const MakeTable& make, std::size_t count, std::size_t copies) {
  CAPTURE(count, copies);
  Mirrored both(make(count + count / 4));
  const Words distinct = both.keys(count);
  const auto build_from = [&](const Words& keys) {
    both.table->clear(1);
    both.model.clear();
    REQUIRE(both.insert(keys));
    both.check_whole();
    both.find(keys);
    both.erase(keys);
    CHECK(both.table->size() == 0);
  };
  for (const std::uint64_t key : {distinct[1], both.table->ones}) build_from(Words(copies, key));
  Words scattered;
  for (std::size_t index = 0; index < count; ++index) {
    scattered.push_back(distinct[index]);
    if (index % 8 == 0) scattered.push_back(distinct[1]);
  }
  build_from(scattered);
  Words tenfold(count);
  for (std::size_t index = 0; index < count; ++index)
    tenfold[index] = distinct[index % (count / 10)];
  build_from(tenfold);
}

// Grows by steps until it is full, past the point where its first layout will do.
inline void check_filling(const MakeTable& make, std::size_t slots) {
  CAPTURE(slots);
  Mirrored both(make(slots));
  const Words keys = both.keys(2 * slots + 20);
  unsigned rebuilds = 0;
  auto next = keys.begin();
  for (bool fits = true; fits;) {
    const std::size_t step =
        std::max((slots - std::min(slots, both.model.size())) / 2, slots / 500 + 1);
    fits = both.insert({next, next + step});
    next += step;
    rebuilds += fits ? both.table->effort().rebuilds : 0;
  }
  if (slots > 100'000) CHECK(rebuilds > 0);
  both.check_whole();
  both.find(keys);  // Misses on a full table.

  // Holes in first buckets must not draw in second copies of the keys that overflowed.
  Words kept;
  Words dropped;
  for (const auto& entry : both.model)
    (entry.first % 3 == 0 ? dropped : kept).push_back(entry.first);
  both.erase(dropped);
  REQUIRE(both.insert({kept.begin(), kept.begin() + kept.size() / 32}));
  both.check_whole();
  REQUIRE(both.insert(kept));
  both.check_whole();
  CHECK_FALSE(both.insert(keys));
  both.check_whole();
}

// With holes and with the marker, and without them.
inline void check_growing(const MakeTable& make, std::size_t slots) {
  CAPTURE(slots);
  Mirrored both(make(slots / 2));
  both.table->grow(slots);
  const Words keys = both.keys(4 * slots);
  const Words marker{both.table->ones};
  for (const std::size_t wanted : {slots + 16, 2 * slots, 5 * slots}) {
    REQUIRE(both.insert({keys.begin(), keys.begin() + both.table->capacity * 9 / 10}));
    if (wanted == 2 * slots) {
      both.erase({keys.begin(), keys.begin() + slots / 3});
      both.erase(marker);
    } else {
      REQUIRE(both.insert(marker));
    }
    both.table->grow(wanted);
    both.table->grow(1);
    CHECK(both.table->capacity == whole_buckets(wanted));
    both.check_whole();
  }
  CHECK(both.insert(keys));
  both.check_whole();
}

// Keys land beyond slot 2^32 too. The table's spans are in `Memory`.
template <class Memory, class Table>
void check_large(Table& table, std::size_t count) {
  const KeySet set(count, KeySet::Order::random, 1);
  std::vector<std::uint32_t> keys(count + 1000);
  for (std::size_t index = 0; index < keys.size(); ++index) keys[index] = set.key(index);
  const auto held = Memory::in(keys);
  const auto flags = Memory::in(std::vector<std::uint8_t>(keys.size()));
  const auto hits = [&] {
    table.find(held.span(), flags.span());
    const auto found = Memory::out(flags.span());
    CHECK(std::count(found.begin() + count, found.end(), 0) == 1000);
    return static_cast<std::size_t>(std::count(found.begin(), found.end(), 1));
  };
  CHECK(table.insert(held.span().first(count - 1000)) == count - 1000);
  CHECK(table.insert(held.span().first(count).last(2000)) == 1000);
  CHECK(hits() == count);
  const auto last = Memory::out(std::span(table.view().slots.keys, table.capacity()).last(1 << 16));
  CHECK(std::any_of(last.begin(), last.end(), [](std::uint32_t key) { return key != ~0U; }));
  CHECK(table.erase(held.span().first(count / 2)) == count / 2);
  CHECK(hits() == count - count / 2);
}

}  // namespace cuckoo
