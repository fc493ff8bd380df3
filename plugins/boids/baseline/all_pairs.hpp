// What the classic solvers do for one boid.
#pragma once

#include "cells.hpp"

namespace boids {

// Where a step leaves its results.
struct Results {
  Flock flock;
  Counts* counts;

  // search(around) must have `around` meet the boid's candidates. In a crowd it is called twice.
  template <class Search>
  ASSAY_HOST_DEVICE void step(const Rules& rules, const Boid& boid, std::size_t index,
                              Search search) const {
    Neighbourhood<std::uint32_t> narrow(rules, boid);
    search(narrow);
    if (counts != nullptr) counts[index] = narrow.counts();
    if (narrow.fits_32_bits()) {
      flock.store(index, narrow.next());
      return;
    }
    Neighbourhood<std::uint64_t> wide(rules, boid);
    search(wide);
    flock.store(index, wide.next());
  }
};

ASSAY_HOST_DEVICE inline void step_against_all(const Rules& rules, ConstFlock from,
                                               std::uint32_t boids, std::uint32_t id, Results to) {
  to.step(rules, from[id], id, [&](auto& around) {
    for (std::uint32_t other = 0; other < boids; ++other) {
      around.meet(from.positions[other], from.velocities[other]);
    }
  });
}

}  // namespace boids
