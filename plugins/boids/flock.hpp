// The state of a flock, and the constants of its rules.
#pragma once

#include <assay/support/host_device.hpp>

#include <cstddef>
#include <cstdint>

namespace boids {

struct Vec3 {
  float x, y, z;

  ASSAY_HOST_DEVICE float operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

struct Boid {
  Vec3 position;
  Vec3 velocity;
};

// Arrays in boid order, on the host or the device.
struct ConstFlock {
  const Vec3* positions;
  const Vec3* velocities;

  ASSAY_HOST_DEVICE Boid operator[](std::size_t id) const {
    return {positions[id], velocities[id]};
  }
};

struct Flock {
  Vec3* positions;
  Vec3* velocities;

  ASSAY_HOST_DEVICE operator ConstFlock() const { return {positions, velocities}; }
  ASSAY_HOST_DEVICE void store(std::size_t id, const Boid& boid) const {
    positions[id] = boid.position;
    velocities[id] = boid.velocity;
  }
};

enum Rule : std::uint8_t { cohesion, separation, alignment };
constexpr int rule_count = 3;
constexpr const char* rule_names[rule_count] = {"cohesion", "separation", "alignment"};

// How many other boids lie within each rule's radius.
struct Counts {
  std::uint32_t of[rule_count];
};

struct Settings {
  float scene_scale = 100;
  float dt = 0.2F;
  float max_speed = 1;
  float radius[rule_count] = {5, 3, 5};
  float weight[rule_count] = {0.01F, 0.1F, 0.1F};
};

constexpr std::uint32_t max_boids = 1U << 30;
// Bounds on the settings that keep a squared speed finite in float32.
constexpr double smallest_length = 1e-6;
constexpr double largest_length = 1e6;
constexpr double largest_weight = 1e3;

}  // namespace boids
