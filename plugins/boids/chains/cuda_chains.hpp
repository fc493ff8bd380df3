#pragma once

#include "solvers.hpp"

namespace boids {

// What make_cuda_rows gives for a small, sparse flock. At most 2^26 boids.
std::unique_ptr<Solver> make_cuda_chains(const Rules& rules, std::uint32_t boids,
                                         CUstream_st* stream);

}  // namespace boids
