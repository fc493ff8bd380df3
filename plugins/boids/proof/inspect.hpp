// Verification. Everything here throws assay::Wrong at the first fault.
#pragma once

#include "proof/logbook.hpp"

namespace boids {

// In a larger flock, this many boids of each logged step are compared with the reference.
constexpr std::uint32_t most_compared = 65536;

// Returns how many pairs and wall crossings were too close to call.
std::uint64_t inspect_step(const Rules& rules, std::uint32_t boids, const LoggedStep& step,
                           std::uint64_t seed);

// Likewise for each logged step, which must lead from `start` to the very bits of `result`.
std::uint64_t inspect_flight(const Rules& rules, ConstFlock start, ConstFlock result,
                             const Logbook& log, std::uint64_t seed);

}  // namespace boids
