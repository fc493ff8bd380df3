#include "rules.hpp"

#include <algorithm>
#include <stdexcept>

namespace boids {
namespace {

float quantum_for(float largest) {
  return std::ldexp(1.0F, std::ilogb(1.25F * largest) + 1 - 22);
}

}  // namespace

Rules::Rules(const Settings& settings, float largest_at_start)
    : Settings(settings),
      largest_radius(*std::max_element(radius, radius + rule_count)),
      largest_component(std::max(max_speed, largest_at_start)),
      position_quantum(quantum_for(largest_radius)),
      velocity_quantum(quantum_for(largest_component)),
      quanta_per_length(1 / position_quantum) {
  if (scene_scale > 0x1p20F * largest_radius) {
    throw std::invalid_argument(
        "scene_scale is more than 2^20 times the largest radius, which float32 cannot resolve");
  }
}

float largest_component(std::span<const Vec3> vectors) {
  float largest = 0;
  for (const Vec3 v : vectors) {
    largest = std::max({largest, std::abs(v.x), std::abs(v.y), std::abs(v.z)});
  }
  return largest;
}

}  // namespace boids
