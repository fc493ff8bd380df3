#pragma once

#include "baseline/all_pairs.hpp"
#include "solvers.hpp"

namespace boids {

// Flies with step(from, results), which cannot work in place, by alternating between the flight's
// destination and `spare`. copy(from, to) copies a flock.
template <class Copy, class Step>
void ping_pong(const Flight& flight, Flock spare, Copy copy, Step step) {
  ConstFlock from = flight.from;
  if (flight.steps % 2 == 1 && from.positions == flight.to.positions) {
    copy(from, spare);
    from = spare;
  }
  for (int left = flight.steps; left > 0; --left) {
    const Flock to = left % 2 == 1 ? flight.to : spare;
    step(from, Results{to, left == 1 ? flight.counts : nullptr});
    from = to;
  }
}

}  // namespace boids
