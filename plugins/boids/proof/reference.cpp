#include "proof/reference.hpp"

#include <algorithm>

namespace boids {
namespace {

using Exact = std::array<double, 3>;

// Relative errors that float32 explains, with some room: of a squared distance, and of each term
// of a velocity.
constexpr double distance_rounding = 1e-6;
constexpr double term_rounding = 1.5e-6;

double length(const Exact& v) {
  return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

// Whether float32 makes no error in the squared length, in any order of adding.
bool squares_exactly(const Exact& offset) {
  const auto [x, y, z] = offset;
  const auto parts = {x,
                      y,
                      z,
                      x * x,
                      y * y,
                      z * z,
                      x * x + y * y,
                      x * x + z * z,
                      y * y + z * z,
                      x * x + y * y + z * z};
  return std::ranges::all_of(parts, [](double part) { return static_cast<float>(part) == part; });
}

// How far rounding, and either choice for the borderline pairs, can move one rule's term.
double leeway(const Rules& rules, Rule rule, double certain, double borderline) {
  const double largest = rule == alignment ? rules.largest_component : rules.largest_radius;
  const double weight = std::abs(rules.weight[rule]);
  if (rule == separation) {
    return weight *
           (term_rounding * largest * (certain + borderline) + rules.radius[rule] * borderline);
  }
  // Both means are within sqrt(3) times `largest` of zero.
  return weight * largest *
         (term_rounding + 3.5 * borderline / std::max(certain + borderline, 1.0));
}

}  // namespace

Expectation expect(const Rules& rules, ConstFlock flock, std::uint32_t id,
                   std::span<const Tagged> candidates) {
  const auto [p, v] = flock[id];
  Expectation expected{{v.x, v.y, v.z}, 0, {}, {}};
  std::array<Exact, rule_count> sums{};
  for (const auto& [q, other] : candidates) {
    const Exact offset{double{q.x} - p.x, double{q.y} - p.y, double{q.z} - p.z};
    const double squared = offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2];
    if (squared > 1.01 * rules.largest_radius * rules.largest_radius || other == id) continue;
    for (int rule = 0; rule < rule_count; ++rule) {
      const double limit = double{rules.radius[rule]} * rules.radius[rule];
      if (std::abs(squared - limit) <= distance_rounding * limit) {
        if (squared != limit || !squares_exactly(offset)) ++expected.borderline.of[rule];
      } else if (squared < limit) {
        ++expected.certain.of[rule];
        for (int axis = 0; axis < 3; ++axis) {
          sums[rule][axis] += rule == alignment ? flock.velocities[other][axis] : offset[axis];
        }
      }
    }
  }
  expected.tolerance = term_rounding * length(expected.velocity);
  for (const Rule rule : {cohesion, separation, alignment}) {
    const double count = expected.certain.of[rule];
    const double factor = rule == separation ? -1 : 1 / std::max(count, 1.0);
    for (int axis = 0; axis < 3; ++axis) {
      expected.velocity[axis] += rules.weight[rule] * factor * sums[rule][axis];
    }
    expected.tolerance += leeway(rules, rule, count, expected.borderline.of[rule]);
  }
  // Braking brings no two velocities further apart, so the tolerance still holds.
  const double speed = length(expected.velocity);
  if (speed > rules.max_speed) {
    for (double& component : expected.velocity) component *= rules.max_speed / speed;
  }
  return expected;
}

}  // namespace boids
