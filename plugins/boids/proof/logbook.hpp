// What is kept of a flight when it is flown again, a step at a time. All of it is host memory.
#pragma once

#include "solvers.hpp"

#include <vector>

namespace boids {

struct LoggedStep {
  int number;  // From 1.
  Flock before;
  Flock after;
  Counts* counts;
};

// Frame f is the state after f * every steps.
struct Trajectory {
  int every = 0;  // 0 for none.
  Flock frames{};

  static std::size_t frame_count(int steps, int every) { return steps / every + 1; }
  Flock frame(std::size_t index, std::uint32_t boids) const {
    return {frames.positions + index * boids, frames.velocities + index * boids};
  }
};

struct Logbook {
  // The first, the middle and the last.
  static std::vector<int> step_numbers(int steps);

  // `states` has room for four arrays of boids for each of those steps, and `counts` for one.
  Logbook(std::uint32_t boids, int steps, Vec3* states, Counts* counts, Trajectory trajectory = {});

  std::uint32_t boids;
  std::vector<LoggedStep> steps;
  Trajectory trajectory;
};

// Copies within or between the memory of the host and of the solver's device.
using CopyBytes = std::function<void(void* to, const void* from, std::size_t bytes)>;

// Fills the logbook. The flight needs `counts`; its destination is worked in, and then restored.
void replay(Solver& solver, const Flight& flight, const CopyBytes& copy, const Logbook& log);

}  // namespace boids
