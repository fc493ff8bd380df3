// What both classic tables must do, on the CPU or the GPU.
#pragma once

#include "classic/hashes.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

namespace cuckoo {

using Keys = std::vector<Key>;

struct Built {
  BuildReport report;
  Keys slots;
  std::vector<std::uint8_t> found;  // Only if the build succeeded.
};

// Builds a table of `slots` slots, over other contents, and asks it for the queries.
using Builder = std::function<Built(const Keys& keys, std::size_t slots, const Keys& queries)>;

inline constexpr BuildLimits generous{5000, 30};

inline Keys random_keys(std::size_t count) {
  std::mt19937 random(count);
  Keys keys(count + count / 100 + 10);
  std::generate(keys.begin(), keys.end(), random);
  std::sort(keys.begin(), keys.end());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  std::shuffle(keys.begin(), keys.end(), random);
  keys.resize(count);
  return keys;
}

inline Keys progression(Key first, Key step, std::size_t count) {
  Keys keys(count);
  for (std::size_t index = 0; index < count; ++index) keys[index] = first + step * index;
  return keys;
}

// Compares with a sorted array: the keys, their neighbours, and the values at both ends.
inline void check_holds_exactly(const Builder& build, Keys keys, double ratio) {
  CAPTURE(keys.size(), ratio);
  Keys queries{0, 1, empty_slot - 1, empty_slot};
  for (const Key key : keys) queries.insert(queries.end(), {key, key + 1});
  const auto slots = static_cast<std::size_t>(ratio * static_cast<double>(keys.size()));
  Built built = build(keys, (slots / 24 + 1) * 24, queries);
  REQUIRE(built.report.built);

  std::sort(keys.begin(), keys.end());
  std::size_t wrong_answers = 0;
  for (std::size_t index = 0; index < queries.size(); ++index) {
    const int stored = std::binary_search(keys.begin(), keys.end(), queries[index]) ? 1 : 0;
    wrong_answers += built.found[index] == stored ? 0 : 1;
  }
  CHECK(wrong_answers == 0);
  std::erase(keys, empty_slot);
  std::erase(built.slots, empty_slot);
  std::sort(built.slots.begin(), built.slots.end());
  CHECK((built.slots == keys));
}

inline void check_table(const Builder& build, double tightest_ratio) {
  for (const std::size_t count : {0, 1, 2, 15, 16, 17, 255, 1000, 8193, 70'001}) {
    check_holds_exactly(build, random_keys(count), tightest_ratio);
  }
  check_holds_exactly(build, random_keys(20), 10'000);
  check_holds_exactly(build, {empty_slot}, 3);
  check_holds_exactly(build, progression(empty_slot - 5000, 1, 20'000), tightest_ratio);
  check_holds_exactly(build, progression(0, 1 << 16, 20'000), tightest_ratio);

  // What cannot fit ends in failure, within the limits.
  for (const Keys& keys : {random_keys(200), Keys(100, 7)}) {
    const BuildReport report = build(keys, 168, {}).report;
    CHECK_FALSE(report.built);
    CHECK(report.attempts == generous.attempts);
  }
}

}  // namespace cuckoo
