// Solvers with one flaw each, which verification must find.
#include "baseline/cubic_grid.hpp"
#include "proof/inspect.hpp"
#include "scenes.hpp"
#include "support/catch.hpp"

using namespace boids;

namespace {

enum class Flaw : std::uint8_t {
  none,
  skips_a_cell,
  subtracts_own_velocity,
  includes_the_radius,
  ignores_coincident_boids,
  keeps_the_overshoot,
  never_brakes,
  swaps_two_boids,
  drops_a_step_of_long_flights,
};

class Flawed : public Solver {
 public:
  Flawed(const Rules& rules, std::uint32_t boids, Flaw flaw)
      : rules_(rules), boids_(boids), flaw_(flaw), grid_(rules, boids, 27) {
    for (float& limit : rules_.radius_squared) {
      if (flaw == Flaw::includes_the_radius) limit = std::nextafter(limit, INFINITY);
    }
    if (flaw == Flaw::never_brakes) rules_.max_speed *= 2;
  }

  void advance(const Flight& flight, const BeginPhase& /*begin_phase*/) override {
    const bool drops = flaw_ == Flaw::drops_a_step_of_long_flights && flight.steps > 1;
    for (int step = drops ? 1 : 0, done = 0; step < flight.steps; ++step, ++done) {
      const ConstFlock source = done == 0 ? flight.from : flight.to;
      State from{{source.positions, source.positions + boids_},
                 {source.velocities, source.velocities + boids_}};
      for (std::uint32_t id = 0; id < boids_; ++id) step_boid(from.view(), id, flight);
      if (flaw_ == Flaw::swaps_two_boids) std::swap(flight.to.positions[3], flight.to.positions[4]);
    }
  }

 private:
  void step_boid(ConstFlock from, std::uint32_t id, const Flight& flight) const {
    const auto [p, v] = from[id];
    Neighbourhood<std::uint64_t> around(rules_, from[id]);
    for (std::uint32_t other = 0; other < boids_; ++other) {
      auto [q, w] = from[other];
      if (other != id) {
        if (flaw_ == Flaw::skips_a_cell && grid_.cell_of(q) == grid_.cell_of(p) + 1) continue;
        if (flaw_ == Flaw::ignores_coincident_boids && squared_distance(p, q) == 0) continue;
        if (flaw_ == Flaw::subtracts_own_velocity) w = {w.x - v.x, w.y - v.y, w.z - v.z};
      }
      around.meet(q, w);
    }
    flight.to.store(id, around.next());
    if (flight.counts != nullptr) flight.counts[id] = around.counts();
    float& x = flight.to.positions[id].x;
    if (flaw_ == Flaw::keeps_the_overshoot && x == -rules_.scene_scale) x += 0.01F;
  }

  Rules rules_;
  std::uint32_t boids_;
  Flaw flaw_;
  CubicGrid grid_;
};

// As the plugin does. Returns the number of borderline cases.
std::uint64_t fly_and_inspect(Solver& solver, Scene scene, int steps) {
  const std::uint32_t boids = scene.start.size();
  State result = scene.start;
  solver.advance({scene.start.view(), result.view(), steps}, [](const char*) {});
  std::vector<Vec3> states(3 * 4 * boids);
  std::vector<Counts> counts(4 * boids);
  const Logbook log(boids, steps, states.data(), counts.data());
  replay(solver, {scene.start.view(), result.view(), steps, &counts[3 * boids]}, std::memcpy, log);
  return inspect_flight(scene.rules(), scene.start.view(), result.view(), log, 1);
}

std::uint64_t fly_with(Flaw flaw) {
  Scene scene = random_scene("", 150, {.scene_scale = 12});
  scene.start.positions[0] = {0, 0, 0};
  scene.start.positions[1] = {3, 4, 0};
  scene.start.positions[2] = {3, 4, 0};
  scene.start.view().store(5, {{12, 0, 0}, {1, 0, 0}});
  Flawed solver(scene.rules(), scene.start.size(), flaw);
  return fly_and_inspect(solver, scene, 4);
}

}  // namespace

TEST_CASE("verification finds each flaw, and none where there is none", "[boids]") {
  CHECK(fly_with(Flaw::none) == 0);
  CHECK_THROWS_WITH(fly_with(Flaw::skips_a_cell), Says("neighbours for"));
  CHECK_THROWS_WITH(fly_with(Flaw::subtracts_own_velocity), Says("got velocity"));
  CHECK_THROWS_WITH(fly_with(Flaw::includes_the_radius), Says("neighbours for cohesion"));
  CHECK_THROWS_WITH(fly_with(Flaw::ignores_coincident_boids), Says("neighbours for"));
  CHECK_THROWS_WITH(fly_with(Flaw::keeps_the_overshoot), Says("went from"));
  CHECK_THROWS_WITH(fly_with(Flaw::never_brakes), Says("has speed"));
  CHECK_THROWS_WITH(fly_with(Flaw::swaps_two_boids), Says("boid 3 went from"));
  CHECK_THROWS_WITH(fly_with(Flaw::drops_a_step_of_long_flights), Says("ends differently"));
}

TEST_CASE("pairs within rounding of a radius may go either way, and are counted", "[boids]") {
  const Scene scene{"", {}, {{{0, 0, 0}, {std::nextafter(3.0F, 4.0F), 0, 0}}, {{}, {}}}};
  for (const float radius : {3.0F, 3.000001F}) {
    Settings settings;
    settings.radius[separation] = radius;
    CHECK(fly_and_inspect(*make_cpu_naive(settings, 2), scene, 1) == 2);
  }
}

TEST_CASE("in a flock too large to compare whole, a small error is still found", "[boids]") {
  const Scene scene = random_scene("", most_compared + 5000, {.scene_scale = 200});
  Settings slightly_off = scene.settings;
  slightly_off.weight[cohesion] *= 1.001F;
  const auto fly = [&](const Settings& settings) {
    fly_and_inspect(*make_cpu_rows(settings, scene.start.size(), 2), scene, 1);
  };
  CHECK_NOTHROW(fly(scene.settings));
  CHECK_THROWS_WITH(fly(slightly_off), Says("got velocity"));
}
