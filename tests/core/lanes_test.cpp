#include "engine/sweep/scheduler.hpp"
#include "engine/sweep/source.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <assay/support/random.hpp>

#include <atomic>
#include <thread>

using namespace assay::host;

namespace {

std::vector<Case> groups_with_sizes(const Integers& sizes) {
  std::vector<Case> cases;
  for (std::int64_t group = 0; group < std::ssize(sizes); ++group) {
    for (std::int64_t variant = 0; variant < sizes[group]; ++variant) {
      cases.push_back({std::ssize(cases), group, std::to_string(variant), 1, {}});
    }
  }
  return cases;
}

Integers numbers_in_shard(std::vector<Case> cases, Shard shard) {
  keep_shard(cases, shard);
  Integers numbers;
  for (const Case& current : cases) numbers.push_back(current.number);
  return numbers;
}

}  // namespace

TEST_CASE("shards split any sweep evenly, and keep its groups whole", "[core]") {
  assay::Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    Integers sizes(1 + random.below(40));
    for (std::int64_t& size : sizes) size = 1 + random.below(1 + trial % 4);
    const std::vector<Case> cases = groups_with_sizes(sizes);
    const std::int64_t count = 1 + random.below(9);
    Integers owners(cases.size(), -1);
    Integers loads;
    for (std::int64_t index = 0; index < count; ++index) {
      const Integers numbers = numbers_in_shard(cases, {index, count});
      REQUIRE(std::ranges::is_sorted(numbers));
      for (const std::int64_t number : numbers) REQUIRE(std::exchange(owners[number], index) == -1);
      loads.push_back(std::ssize(numbers));
    }
    REQUIRE_FALSE(contains(owners, -1));
    for (const auto& group : groups_of(cases))
      REQUIRE(owners[group[0].number] == owners[group.back().number]);
    REQUIRE(std::ranges::max(loads) - std::ranges::min(loads) <= std::ranges::max(sizes));
  }
}

TEST_CASE("a shard gets each value of an axis that is as long as there are shards", "[core]") {
  CHECK(numbers_in_shard(groups_with_sizes(Integers(9, 1)), {0, 3}) == Integers{0, 5, 7});
}

TEST_CASE("lanes run at once, a group each, except for a case that runs alone", "[core]") {
  const std::vector<Case> cases = groups_with_sizes(Integers(12, 3));
  const auto runs_alone = [](const Case& current) { return current.variant == "1"; };
  std::vector<std::size_t> lane_of(cases.size(), 99);
  std::atomic<int> running = 0;
  std::atomic<int> started = 0;
  std::atomic<bool> went_wrong = false;
  PlannedCases source(cases);
  run_in_lanes(
      3, [&] { return source.next(); }, runs_alone,
      [&](std::size_t lane, const Case& current) {
        ++running, ++started;
        if (!eventually([&] { return started >= 3; })) went_wrong = true;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        if (runs_alone(current) && running != 1) went_wrong = true;
        lane_of[current.number] = lane;
        --running;
      });
  CHECK_FALSE(went_wrong);
  CHECK_FALSE(contains(lane_of, 99U));
  for (const Case& current : cases) CHECK(lane_of[current.number] == lane_of[3 * current.group]);
}

TEST_CASE("a failure in one lane stops them all", "[core]") {
  std::atomic<int> runs = 0;
  const auto fail_third = [&](std::size_t, const Case&) {
    if (++runs == 3) fail("third");
  };
  CHECK_THROWS_WITH(
      run_in_lanes(
          2, [] { return groups_with_sizes({1}); }, [](auto&) { return true; }, fail_third),
      "third");
  CHECK(runs == 3);
}
