#pragma once

#include "host_flock.hpp"

#include <filesystem>
#include <span>

namespace boids {

enum class FlockShape : std::uint8_t { cube, ball, sheet };

// One flock is in the middle of the scene, and several are at random places in it.
struct Placement {
  float scene_scale;
  float size = scene_scale;  // Half the side of a cube or sheet, or a ball's standard deviation.
  FlockShape shape = FlockShape::cube;
  std::uint32_t flocks = 1;
  std::uint32_t strays = 0;  // The last boids, which are anywhere in the scene.
};

void scatter(std::span<Vec3> positions, const Placement& placement, std::uint64_t seed);
// By up to `reach` along each axis, and not out of the cube.
void nudge(std::span<Vec3> positions, float reach, float scene_scale, std::uint64_t seed);

// At rest.
HostFlock random_flock(std::uint32_t boids, const Placement& placement, std::uint64_t seed);

// The rows of a CSV file. Throws with the file, line and cause.
HostFlock read_flock(const std::filesystem::path& path, float scene_scale);

}  // namespace boids
