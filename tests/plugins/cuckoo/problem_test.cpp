// Hash functions, bounds, inputs and verification.
#include "check.hpp"
#include "classic/hashes.hpp"
#include "key_set.hpp"
#include "limits.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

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
  const KeySet set(5000, GENERATE(KeySet::Order::random, KeySet::Order::sequential), 3);
  std::vector<Key> keys(5000);
  set.list(keys);
  const std::set<Key> distinct(keys.begin(), keys.end());
  CHECK(distinct.size() == 5000);
  CHECK(distinct.contains(empty_slot));
  for (const int hits : {0, 300, 1000}) {
    std::vector<Key> queries(1000);
    set.draw(queries, hits / 1000.0, assay::Random(1));
    CHECK(std::count_if(queries.begin(), queries.end(),
                        [&](Key k) { return distinct.contains(k); }) == hits);
    CHECK(std::count_if(queries.begin(), queries.end(), [&](Key k) { return set.contains(k); }) ==
          hits);
  }
}

TEST_CASE("a seed gives the same keys on every machine", "[cuckoo]") {
  CHECK(assay::Random(0).next() == 0xE220A8397B1DCDAF);  // SplitMix64's first output.
  CHECK(KeySet(9, KeySet::Order::random, 1).key(1) == 0x33712d93);
  CHECK(KeySet(9, KeySet::Order::random, 2).key(1) != 0x33712d93);
}

TEST_CASE("verification catches each way of being wrong", "[cuckoo]") {
  const KeySet set(4, KeySet::Order::sequential, 1);  // The marker, 0, 1 and 2.
  using Keys = std::vector<Key>;
  using Flags = std::vector<std::uint8_t>;
  CHECK(check_slots(set, Keys{2, empty_slot, 0, 1}).empty());
  CHECK(check_slots(set, Keys{2, empty_slot, 0}) == "key 1 is in no slot");
  CHECK_THAT(check_slots(set, Keys{2, 0, 1, 0}), Says("slot 3 holds 0, as does an earlier one"));
  CHECK_THAT(check_slots(set, Keys{2, 0, 1, 3}), Says("never inserted"));
  const Keys queries{empty_slot, 3};
  CHECK(check_answers(set, queries, Flags{1, 0}).empty());
  CHECK_THAT(check_answers(set, queries, Flags{0, 0}), Says("4294967295 was inserted"));
  CHECK_THAT(check_answers(set, queries, Flags{1, 1}), Says("key 3 was never inserted"));
  CHECK_THAT(check_answers(set, queries, Flags{0xA5, 0}), Says("found[0] is 165"));
}

TEST_CASE("the columns hold the size in effect and the true load", "[cuckoo]") {
  using namespace assay::host;
  Sandbox box;
  const Exit exit = box.sweep(
      "plugin: cuckoo\nvariants: [cpu.serial, cpu.bucketed]\nmeasure: {max_samples: 1}\n"
      "params: {keys: 100, hashes: 4, bound_rule: cudpp}\n"
      "cases: [{ratio: 1.1}, {slots: 400, operation: lookup}, {ratio: 0.5}]");
  CHECK(exit.status == 0);
  const Table cases = box.results().cases;
  CHECK(cases.get<Texts>("status") == Texts{"ok", "ok", "ok", "ok", "skipped", "infeasible"});
  CHECK(cases.get<Integers>("slots") == Integers{110, 110, 400, 400, 50, 50});
  CHECK(cases.get<Reals>("ratio") == Reals{1.1, 1.1, 4, 4, 0.5, 0.5});
  CHECK(cases.get<Reals>("load")[0] == 100.0 / 110);
  CHECK(cases.get<Reals>("load")[1] == 100.0 / 112);
  CHECK(cases.get<Reals>("bytes_per_key")[2] == 16);
  CHECK(cases.get<Integers>("threads")[1] > 0);
}
