#pragma once

#include "solvers.hpp"

namespace boids {

// For a small flock. If it gets too crowded somewhere, `in_crowds` finishes the flight.
std::unique_ptr<Solver> make_cuda_chains(const Rules& rules, std::uint32_t boids,
                                         CUstream_st* stream, std::unique_ptr<Solver> in_crowds);

}  // namespace boids
