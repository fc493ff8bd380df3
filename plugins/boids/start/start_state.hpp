#pragma once

#include "host_flock.hpp"

#include <filesystem>
#include <span>

namespace boids {

// Uniformly over the cube.
void scatter(std::span<Vec3> positions, float scene_scale, std::uint64_t seed);
// By up to `reach` along each axis, and not out of the cube.
void nudge(std::span<Vec3> positions, float reach, float scene_scale, std::uint64_t seed);

// At rest, and spread uniformly over the cube.
HostFlock random_flock(std::uint32_t boids, float scene_scale, std::uint64_t seed);

// The rows of a CSV file. Throws with the file, line and cause.
HostFlock read_flock(const std::filesystem::path& path, float scene_scale);

}  // namespace boids
