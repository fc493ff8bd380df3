#include "proof/logbook.hpp"

#include "host_flock.hpp"

namespace boids {

std::vector<int> Logbook::step_numbers(int steps) {
  if (steps > 2) return {1, (steps + 1) / 2, steps};
  return steps == 2 ? std::vector{1, 2} : std::vector{1};
}

Logbook::Logbook(std::uint32_t boids, int steps, Vec3* states, Counts* counts,
                 Trajectory trajectory)
    : boids(boids), trajectory(trajectory) {
  for (const int number : step_numbers(steps)) {
    const auto array = [&](std::size_t index) { return states + index * boids; };
    this->steps.push_back({number, {array(0), array(1)}, {array(2), array(3)}, counts});
    states = array(4);
    counts += boids;
  }
}

void replay(Solver& solver, const Flight& flight, const CopyBytes& copy, const Logbook& log) {
  if (log.boids == 0) return;
  const auto copy_state = [&](ConstFlock from, Flock to) {
    copy(to.positions, from.positions, log.boids * sizeof(Vec3));
    copy(to.velocities, from.velocities, log.boids * sizeof(Vec3));
  };
  const Flock work = flight.to;
  const auto film = [&](int steps_done) {
    const int every = log.trajectory.every;
    if (every == 0 || steps_done % every != 0) return;
    copy_state(work, log.trajectory.frame(steps_done / every, log.boids));
  };
  const HostFlock timed(log.boids);
  copy_state(work, timed.view());
  copy_state(flight.from, work);
  film(0);
  auto entry = log.steps.begin();
  for (int number = 1; number <= flight.steps; ++number) {
    const bool logged = number == entry->number;
    if (logged) copy_state(work, entry->before);
    solver.advance({work, work, 1, logged ? flight.counts : nullptr}, [](const char*) {});
    film(number);
    if (!logged) continue;
    copy_state(work, entry->after);
    copy(entry->counts, flight.counts, log.boids * sizeof(Counts));
    ++entry;
  }
  copy_state(timed.view(), work);
}

}  // namespace boids
