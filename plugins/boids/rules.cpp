#include "rules.hpp"

#include <algorithm>
#include <stdexcept>

namespace boids {
namespace {

float quantum_for(float largest) {
  return std::ldexp(1.0F, std::ilogb(1.25F * largest) + 1 - 22);
}

// Rounding to a quantum must stay far below the forces at work.
void require_precision(const Rules& rules, float largest_at_start) {
  constexpr float coarsest = 1e-4F;
  const auto weight = [&](Rule rule) { return std::abs(rules.weight[rule]); };
  const float pull = std::max(weight(cohesion) * rules.radius[cohesion],
                              weight(separation) * rules.radius[separation]);
  if ((weight(cohesion) + weight(separation)) * rules.position_quantum > coarsest * pull) {
    throw std::invalid_argument(
        "the radii differ too much to be summed precisely; reduce the largest");
  }
  const float speed = std::max(pull, largest_at_start);
  if (speed > 0 && weight(alignment) * rules.velocity_quantum > coarsest * speed) {
    throw std::invalid_argument(
        "max_speed is too far above what the rules add to a velocity for speeds to be summed "
        "precisely");
  }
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
  require_precision(*this, largest_at_start);
}

float largest_component(std::span<const Vec3> vectors) {
  float largest = 0;
  for (const Vec3 v : vectors) {
    largest = std::max({largest, std::abs(v.x), std::abs(v.y), std::abs(v.z)});
  }
  return largest;
}

}  // namespace boids
