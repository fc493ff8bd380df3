// The parameters and arrays of a case, as the plugin's own types.
#pragma once

#include "proof/logbook.hpp"

#include <assay/case.hpp>

namespace boids {

inline std::uint32_t boids_of(const assay::Case& c) {
  return static_cast<std::uint32_t>(c.integer("boids"));
}

inline int steps_of(const assay::Case& c) {
  return static_cast<int>(c.integer("steps"));
}

inline Settings settings_of(const assay::Case& c) {
  const auto real = [&](const std::string& name) {
    return static_cast<float>(c.real(name.c_str()));
  };
  Settings settings{real("scene_scale"), real("dt"), real("max_speed")};
  for (int rule = 0; rule < rule_count; ++rule) {
    settings.radius[rule] = real(rule_names[rule] + std::string("_radius"));
    settings.weight[rule] = real(rule_names[rule] + std::string("_weight"));
  }
  return settings;
}

inline Rules rules_of(const assay::Case& c) {
  return {settings_of(c), c.input<float>("largest_component")[0]};
}

inline Vec3* vectors(std::span<float> components) {
  return reinterpret_cast<Vec3*>(components.data());
}

inline const Vec3* vectors(std::span<const float> components) {
  return reinterpret_cast<const Vec3*>(components.data());
}

inline Flight flight_of(const assay::Case& c) {
  return {
      {vectors(c.input<float>("initial_positions")), vectors(c.input<float>("initial_velocities"))},
      {vectors(c.output<float>("positions")), vectors(c.output<float>("velocities"))},
      steps_of(c)};
}

inline Logbook logbook_of(const assay::Case& c) {
  Trajectory trajectory{static_cast<int>(c.integer("trajectory_every"))};
  if (trajectory.every > 0) {
    trajectory.frames = {vectors(c.output<float>("trajectory")),
                         vectors(c.output<float>("trajectory_velocities"))};
  }
  return {boids_of(c), steps_of(c), vectors(c.output<float>("logged_states")),
          reinterpret_cast<Counts*>(c.output<std::uint32_t>("logged_counts").data()), trajectory};
}

}  // namespace boids
