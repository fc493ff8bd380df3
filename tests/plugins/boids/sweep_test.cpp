#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <span>

using namespace assay::host;

TEST_CASE("a flight after a warm-up continues the flight without one", "[boids]") {
  constexpr std::ptrdiff_t frame = 400 * 3;
  Sandbox box;
  REQUIRE(box.sweep("plugin: boids\nvariants: cpu\nmeasure: {max_samples: 2, disturbed: keep}\n"
                    "params: {boids: 400, scene_scale: 15}\n"
                    "cases: [{steps: 13, trajectory_every: 4}, {steps: 5, warmup_steps: 8}]\n"
                    "save: [initial_positions, positions, velocities, trajectory]")
              .status == 0);
  const std::vector<double> trajectory = box.saved(0, "trajectory");
  REQUIRE(std::ssize(trajectory) == 4 * frame);
  CHECK(std::ranges::equal(std::span(trajectory).first(frame), box.saved(0, "initial_positions")));
  CHECK(std::ranges::equal(std::span(trajectory).subspan(2 * frame, frame),
                           box.saved(1, "initial_positions")));
  for (const char* array : {"positions", "velocities"}) {
    CHECK(std::ssize(box.saved(0, array)) == frame);
    CHECK(box.saved(0, array) == box.saved(1, array));
  }
}

TEST_CASE("flocks start where they are asked to", "[boids]") {
  Sandbox box;
  REQUIRE(
      box.sweep("plugin: boids\nvariants: cpu\nmeasure: {max_samples: 1, disturbed: keep}\n"
                "params: {boids: 2001, scene_scale: 1000, flock_size: 10, strays: 1, steps: 1}\n"
                "cases: [{flock_shape: ball}, {flock_shape: sheet, flocks: 2}]\n"
                "save: [initial_positions]")
          .status == 0);
  const std::vector<double> ball = box.saved(0, "initial_positions");
  REQUIRE(ball.size() == 3 * 2001);
  double squares = 0;
  for (const double coordinate : std::span(ball).first(6000)) squares += coordinate * coordinate;
  CHECK(std::sqrt(squares / 6000) == Approx(10).epsilon(0.05));
  CHECK(std::hypot(ball[6000], ball[6001], ball[6002]) > 100);
  const std::vector<double> sheets = box.saved(1, "initial_positions");
  CHECK(sheets[2] == sheets[8]);
  CHECK(std::abs(sheets[0] - sheets[6]) <= 20);
  CHECK(std::hypot(sheets[0] - sheets[3], sheets[1] - sheets[4], sheets[2] - sheets[5]) > 100);
}

TEST_CASE("the metrics describe the flock of a state file", "[boids]") {
  Sandbox box;
  box.write("s.csv", "x,y,z,vx,vy,vz\n0,0,0,0.3,0,0\n0,4,0,0,0,0.4\n50,0,0,0.2,0,0\n");
  REQUIRE(
      box.sweep("plugin: boids\nvariants: 'cpu.*'\nmeasure: {max_samples: 3, disturbed: keep}\n"
                "params: {state_file: s.csv, steps: 4, cohesion_weight: 0, alignment_weight: 0}")
          .status == 0);
  const Table cases = box.results().cases;
  CHECK(cases.get<Integers>("boids") == Integers(2, 3));
  CHECK(cases.get<Reals>("mean_neighbours") == Reals(2, 2.0 / 3));
  CHECK(cases.get<Reals>("mean_speed")[1] == Approx(0.3));
  CHECK(cases.get<Reals>("alignment")[1] == Approx(std::sqrt(5.0) / 3));
  CHECK(cases.get<Reals>("step_s")[1] == cases.get<Reals>("median_s")[1] / 4);
  CHECK(cases.get<Reals>("steps_per_s")[1] == 4 / cases.get<Reals>("median_s")[1]);
}

TEST_CASE("the tool flies no boids, and refuses what it cannot do", "[boids]") {
  const auto [flags, status, says] = GENERATE(table<std::string, int, std::string>({
      {"--boids 0", 0, "ok, verified"},
      {"--flocks 2", 2, "flock_size"},
      {"--flock_size 2 --state_file absent.csv", 2, "no effect with 'state_file'"},
      {"--cells 9", 2, "one of 8, 27"},
      {"--separation_radius 0", 2, "'separation_radius' must be"},
      {"--animation flock.mp4", 1, "must end in .gif"},
      {"--state_file absent.csv", 1, "cannot read absent.csv"},
  }));
  const Exit exit = Sandbox().shell("runner boids cpu " + flags);
  CHECK(exit.status == status);
  CHECK_THAT(exit.out + exit.err, Says(says));
}
