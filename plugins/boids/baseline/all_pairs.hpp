// What the classic solvers do for one boid.
#pragma once

#include "cells.hpp"

namespace boids {

// Where a step leaves its results.
struct Results {
  Flock flock;
  Counts* counts;

  template <class Word>
  ASSAY_HOST_DEVICE void store(std::size_t index, const Neighbourhood<Word>& around) const {
    flock.store(index, around.next());
    if (counts != nullptr) counts[index] = around.counts();
  }
};

ASSAY_HOST_DEVICE inline void step_against_all(const Rules& rules, ConstFlock from,
                                               std::uint32_t boids, std::uint32_t id, Results to) {
  Neighbourhood around(rules, from[id]);
  for (std::uint32_t other = 0; other < boids; ++other) {
    around.meet(from.positions[other], from.velocities[other]);
  }
  to.store(id, around);
}

}  // namespace boids
