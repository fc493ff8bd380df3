// The rules in float64, straight from their definition. They share no code with the solvers.
#pragma once

#include "rules.hpp"

#include <array>

namespace boids {

struct Tagged {
  Vec3 position;
  std::uint32_t id;
};

struct Expectation {
  std::array<double, 3> velocity;
  double tolerance;  // For the length of the error.
  Counts certain;
  Counts borderline;  // Within rounding of the radius: a solver may take them or leave them.
};

// For one boid of `flock`, from candidates that include all its neighbours.
Expectation expect(const Rules& rules, ConstFlock flock, std::uint32_t id,
                   std::span<const Tagged> candidates);

}  // namespace boids
