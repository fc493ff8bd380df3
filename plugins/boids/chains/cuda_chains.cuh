#pragma once

#include "gpu/flight_graphs.cuh"

namespace boids {

// For a small flock. A leg in which it is too crowded somewhere is flown again by `in_crowds`.
std::unique_ptr<Solver> make_cuda_chains(const Rules& rules, std::uint32_t boids,
                                         cudaStream_t stream, LaunchLeg in_crowds);

}  // namespace boids
