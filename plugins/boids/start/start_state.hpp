#pragma once

#include "host_flock.hpp"

#include <filesystem>

namespace boids {

// At rest, and spread uniformly over the cube.
HostFlock random_flock(std::uint32_t boids, float scene_scale, std::uint64_t seed);

// The rows of a CSV file. Throws with the file, line and cause.
HostFlock read_flock(const std::filesystem::path& path, float scene_scale);

}  // namespace boids
