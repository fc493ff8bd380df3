// How full a table can be, and how hard a build should try.
#pragma once

#include "classic/table.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>

namespace cuckoo {

// The highest load at which a placement of many keys exists, with 2 to 4 ideal hash functions and
// one key per bucket,
double load_threshold(int hashes);
// and with two functions and 16 keys per bucket.
inline constexpr double bucketed_load_threshold = 0.99993;

// factor * ceil(log2 keys), and at least 1.
std::uint32_t factor_bound(double factor, std::size_t keys);
// Long enough for any load below the threshold: chains grow as 1 / (threshold - load).
std::uint32_t automatic_bound(std::size_t keys, double load, int hashes);
// CUDPP's empirical formula, which has no value for one key or from its pole at load 0.97593 on.
std::optional<std::uint32_t> cudpp_bound(std::size_t keys, double load);

// The limits asked for, or one short attempt if the load is clearly past the threshold.
BuildLimits classic_limits(BuildLimits asked, std::size_t keys, double load, int hashes);

}  // namespace cuckoo
