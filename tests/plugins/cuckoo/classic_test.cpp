#include "classic/chain.hpp"
#include "classic/serial_table.hpp"
#include "classic_checks.hpp"

using namespace cuckoo;

namespace {

Builder serial(HashKind kind, int hashes, bool separate = false, BuildLimits limits = generous) {
  return [=](const Keys& keys, std::size_t slots, const Keys& queries) {
    Built built{{}, Keys(slots, 1), std::vector<std::uint8_t>(queries.size(), 9)};
    SerialTable table(built.slots, HashFunctions::over(slots, kind, hashes, separate), limits);
    table.build(Keys{empty_slot}, 1);
    built.report = table.build(keys, 2);
    if (built.report.built) table.find(queries, built.found);
    return built;
  };
}

}  // namespace

TEST_CASE("the serial table holds exactly its keys", "[cuckoo]") {
  check_table(serial(HashKind::xxhash, 2), 2.5);
  check_table(serial(HashKind::xxh32, 3), 1.15);
  check_table(serial(HashKind::linear, 4), 1.08);
  check_table(serial(HashKind::xxhash, 3, true), 1.15);
}

TEST_CASE("in the separate layout each function keeps to its own part", "[cuckoo]") {
  HashFunctions hashes = HashFunctions::over(302, HashKind::xxhash, 3, true);
  assay::Random random(1);
  hashes.redraw(random);
  CHECK(hashes.total_slots() == 300);
  for (Key key = 0; key < 300; ++key) CHECK(hashes.slot(key % 3, key) / 100 == key % 3);
}

TEST_CASE("a bound that is just too short causes rebuilds, and loses no key", "[cuckoo]") {
  const Keys keys = random_keys(2000);
  const Builder tight = serial(HashKind::xxhash, 3, false, {13, 1000});
  const BuildReport report = tight(keys, 2816, {}).report;
  CHECK(report.attempts > 1);
  CHECK(report.longest_chain <= 13);
  check_holds_exactly(tight, keys, 1.4);
}

TEST_CASE("an evicted key moves to its next position, cyclically", "[cuckoo]") {
  const HashFunctions hashes{HashKind::xxh32, 3, 1 << 30, {1, 2, 3}};
  for (int index = 0; index < 3; ++index) {
    CHECK(next_slot(hashes, 77, hashes.slot(index, 77)) == hashes.slot((index + 1) % 3, 77));
  }
  const HashFunctions twins{HashKind::xxh32, 3, 1 << 30, {1, 1, 3}};
  CHECK(next_slot(twins, 77, twins.slot(0, 77)) == twins.slot(2, 77));
}
