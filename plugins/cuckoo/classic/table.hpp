// What the two classic tables share. Each is built from distinct keys into slots that the caller
// owns:
//
//   BuildReport build(std::span<const Key> keys, std::uint64_t seed);
//   void find(std::span<const Key> queries, std::span<std::uint8_t> found) const;
//
// A build replaces the contents. After one that failed, find must not be called.
#pragma once

#include <assay/support/random.hpp>

#include <cstdint>

namespace cuckoo {

using Key = std::uint32_t;

// Marks a free slot. It is a legal key too: a table records its membership in a flag.
inline constexpr Key empty_slot = 0xFFFFFFFF;

struct BuildLimits {
  std::uint32_t chain = 0;  // The most evictions that one insertion may cause.
  int attempts = 1;         // Each with new hash functions.
};

struct BuildReport {
  bool built = false;
  int attempts = 0;
  std::uint32_t longest_chain = 0;  // In the last attempt.
};

// `attempt(random)` draws new functions, builds from nothing, and returns its longest chain:
// one over the limit if it lost a key.
template <class Attempt>
BuildReport build_with_retries(BuildLimits limits, std::uint64_t seed, Attempt attempt) {
  assay::Random random(seed);
  BuildReport report;
  while (!report.built && report.attempts < limits.attempts) {
    ++report.attempts;
    report.longest_chain = attempt(random);
    report.built = report.longest_chain <= limits.chain;
  }
  return report;
}

}  // namespace cuckoo
