#include "bucketed/cpu_table.hpp"
#include "classic/chain.hpp"
#include "classic/serial_table.hpp"
#include "table_checks.hpp"

using namespace cuckoo;

namespace {

template <class Make>
Builder on_cpu(Make make) {
  return [make](const Keys& keys, std::size_t slots, const Keys& queries) {
    Built built{{}, Keys(slots, 1), std::vector<std::uint8_t>(queries.size(), 9)};
    auto table = make(std::span(built.slots), keys.size() + 1);
    table.build(Keys{empty_slot}, 1);
    built.report = table.build(keys, 2);
    if (built.report.built) table.find(queries, built.found);
    return built;
  };
}

Builder serial(HashKind kind, int hashes, BuildLimits limits = generous) {
  return on_cpu(
      [=](std::span<Key> slots, std::size_t) { return SerialTable(slots, kind, hashes, limits); });
}

Builder bucketed(int threads) {
  return on_cpu([=](std::span<Key> slots, std::size_t keys) {
    return CpuBucketedTable(slots, keys, generous, threads);
  });
}

}  // namespace

TEST_CASE("the serial table holds exactly its keys", "[cuckoo]") {
  const auto [hashes, ratio] = GENERATE(table<int, double>({{2, 2.5}, {3, 1.15}, {4, 1.08}}));
  check_table(serial(GENERATE(HashKind::xxhash, HashKind::xxh32, HashKind::linear), hashes), ratio);
}

TEST_CASE("the bucketed table holds exactly its keys at load 0.99", "[cuckoo]") {
  check_table(bucketed(GENERATE(1, 3)), 1.01);
}

TEST_CASE("the bucketed table does not depend on the number of threads", "[cuckoo]") {
  const Keys keys = random_keys(200'000);
  CHECK((bucketed(1)(keys, 208'000, {}).slots == bucketed(5)(keys, 208'000, {}).slots));
}

TEST_CASE("a bound that is just too short causes rebuilds, and loses no key", "[cuckoo]") {
  const Keys keys = random_keys(2000);
  const Builder tight = serial(HashKind::xxhash, 3, {13, 1000});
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
