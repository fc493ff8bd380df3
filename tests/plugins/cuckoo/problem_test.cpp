// Hash functions, bounds, inputs and verification.
#include "classic/hashes.hpp"
#include "classic/limits.hpp"
#include "problem/check.hpp"
#include "problem/draws.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <set>

using namespace cuckoo;

TEST_CASE("the hash functions give their known values", "[cuckoo]") {
  const auto [seed, key, styled, real] = GENERATE(table<Key, Key, Key, Key>({
      {0x00000000U, 0x00000000U, 0xD11767E0U, 0x08D6D969U},
      {0x00000000U, 0x00000001U, 0x3E1131A7U, 0xF3BB7693U},
      {0x0000000CU, 0x0000000CU, 0x0EA51EE7U, 0xF1AFD588U},
      {0x00000001U, 0xDEADBEEFU, 0x136A941BU, 0xB1E84348U},
      {0xFFFFFFFFU, 0xFFFFFFFFU, 0x56B504A4U, 0x20E3FB57U},
  }));
  CHECK(xxhash_style(seed, key) == styled);
  CHECK(xxh32(seed, key) == real);
}

TEST_CASE("the linear hash does not overflow", "[cuckoo]") {
  CHECK(linear_hash(linear_prime - 1, 10, 0xFFFFFFFF) == 6);  // -1 * 4 + 10
}

TEST_CASE("bounds on eviction chains", "[cuckoo]") {
  constexpr std::size_t keys = 1 << 24;
  CHECK(factor_bound(4, keys) == 96);
  CHECK(factor_bound(4, keys + 1) == 100);
  CHECK(factor_bound(4, 1) == 1);
  CHECK(cudpp_bound(keys, 1 / 2.0) == 124U);
  CHECK(cudpp_bound(keys, 1 / 1.4) == 268U);
  CHECK(cudpp_bound(keys, 1 / 1.05) == 3392U);
  CHECK_FALSE(cudpp_bound(keys, 1 / 1.02));
  CHECK_FALSE(cudpp_bound(1, 0.5));

  const BuildLimits asked{9999, 17};
  CHECK(classic_limits(asked, keys, 1 / 1.1, 3).attempts == 17);
  CHECK(classic_limits(asked, keys, 0.5, 2).attempts == 17);
  CHECK(classic_limits(asked, 20, 0.95, 3).attempts == 17);
  CHECK(classic_limits(asked, keys, 1 / 1.02, 4).attempts == 1);
  CHECK(classic_limits(asked, keys, 1 / 1.02, 4).chain == 96);
}

TEST_CASE("keys are distinct, and queries hit exactly as often as asked", "[cuckoo]") {
  using Order = KeySet::Order;
  const int bits = GENERATE(32, 64);
  const KeySet set(2000, GENERATE(Order::random, Order::sequential, Order::strided), 3, bits);
  std::vector<std::uint64_t> keys(2500);
  list_keys<std::uint64_t>(set, keys, assay::Random(1));
  const std::set distinct(keys.begin(), keys.end());
  CHECK(distinct.size() == 2000);
  CHECK(*distinct.rbegin() == UINT64_MAX >> (64 - bits));
  const KeySet listed(keys, bits);
  CHECK(listed.size() == 2000);
  for (const int hits : {0, 300, 1000}) {
    for (const KeySet* source : {&set, &listed}) {
      std::vector<std::uint64_t> queries(1000);
      draw_queries<std::uint64_t>(*source, queries, hits / 1000.0, Hits::may_repeat,
                                  assay::Random(1));
      const auto count = [&](const auto& in) {
        return std::count_if(queries.begin(), queries.end(),
                             [&](auto key) { return in.contains(key); });
      };
      CHECK(count(distinct) == hits);
      CHECK(count(*source) == hits);
    }
  }
}

TEST_CASE("replaced keys are new, and the others stay", "[cuckoo]") {
  using Order = KeySet::Order;
  const KeySet first(500, GENERATE(Order::random, Order::sequential, Order::strided), 3,
                     GENERATE(32, 64));
  KeySet set = first;
  set.replace(100, 499, assay::Random(GENERATE(1, 2)));
  std::size_t as_promised = 0;
  for (std::size_t index = 0; index < set.size(); ++index) {
    const bool stays = index < 100 || index == 499;
    as_promised += set.index_of(set.key(index)) == index &&
                           first.contains(set.key(index)) == stays &&
                           set.contains(first.key(index)) == stays
                       ? 1
                       : 0;
  }
  CHECK(as_promised == 500);
  set.replace(100, 0, assay::Random(1));
  CHECK(set.key(200) == first.key(200));
}

TEST_CASE("a seed gives the same keys on every machine", "[cuckoo]") {
  CHECK(assay::Random(0).next() == 0xE220A8397B1DCDAF);  // SplitMix64's first output.
  CHECK(KeySet(9, KeySet::Order::random, 1).key(1) == 0x33712d93);
  CHECK(KeySet(9, KeySet::Order::strided, 1).key(3) == 0x20000000);
  CHECK(KeySet(9, KeySet::Order::random, 2).key(1) != 0x33712d93);
}

TEST_CASE("verification catches each way of being wrong", "[cuckoo]") {
  KeySet set(4, KeySet::Order::sequential, 1);  // The marker, 0, 1 and 2.
  using Keys = std::vector<Key>;
  using Flags = std::vector<std::uint8_t>;
  CHECK(check_slots<Key>(set, Keys{2, empty_slot, 0, 1}).empty());
  CHECK(check_slots<Key>(set, Keys{2, empty_slot, 0}) == "key 1 is in no slot");
  CHECK_THAT(check_slots<Key>(set, Keys{2, 0, 1, 0}), Says("slot 3 holds 0, as does another"));
  CHECK_THAT(check_slots<Key>(set, Keys{2, 0, 1, 3}), Says("never inserted"));
  const Keys queries{empty_slot, 3};
  CHECK(check_answers<Key>(set, queries, Flags{1, 0}).empty());
  CHECK_THAT(check_answers<Key>(set, queries, Flags{0, 0}), Says("4294967295 was inserted"));
  CHECK_THAT(check_answers<Key>(set, queries, Flags{1, 1}), Says("key 3 was never inserted"));
  CHECK_THAT(check_answers<Key>(set, queries, Flags{0xA5, 0}), Says("found[0] is 165"));

  const auto value = [](Key key) { return static_cast<Key>(value_for(key)); };
  CHECK(check_slots<Key>(set, Keys{2, 0, 1}, Keys{value(2), value(0), value(1)}).empty());
  CHECK_THAT(check_slots<Key>(set, Keys{2, 0, 1}, Keys{value(2), value(1), value(0)}),
             Says("slot 1 holds 0 with the wrong value"));
  CHECK(check_answers<Key>(set, queries, Flags{1, 0}, Keys{value(empty_slot), 0}).empty());
  CHECK_THAT(check_answers<Key>(set, queries, Flags{1, 0}, Keys{value(empty_slot), 5}),
             Says("for key 3 is 5, not 0"));

  set.erase(1);
  CHECK(check_slots<Key>(set, Keys{2, 0}).empty());
  CHECK_THAT(check_slots<Key>(set, Keys{2, 0, 1}), Says("holds 1, which was erased"));
  CHECK_THAT(check_answers<Key>(set, Keys{1}, Flags{1}), Says("key 1 was erased"));
}

TEST_CASE("verification finds one fault among more keys than a thread takes", "[cuckoo]") {
  const KeySet set(1'100'000, KeySet::Order::random, 1);
  std::vector<Key> keys(set.size());
  list_keys<Key>(set, keys, assay::Random(1));
  std::vector<std::uint8_t> found(keys.size(), 1);
  found[700'000] = found.back() = 0;
  CHECK_THAT(check_answers<Key>(set, keys, found), Says("found[700000] is 0"));
  CHECK(check_slots<Key>(set, keys).empty());
  keys.back() = keys[1];
  CHECK_THAT(check_slots<Key>(set, keys), Says("as does another"));
  keys.back() = empty_slot;
  CHECK_THAT(check_slots<Key>(set, keys), Says("is in no slot"));
}
