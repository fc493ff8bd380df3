#include "results/hdf5.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <span>

using namespace assay::host;

namespace {

std::vector<float> saved(const Sandbox& box, const std::string& name, std::size_t values) {
  using hdf5::Handle;
  const Handle file(H5Fopen(box.path("out.h5").c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  const Handle dataset(H5Dopen2(file, ("/outputs/" + name).c_str(), H5P_DEFAULT));
  REQUIRE(std::cmp_equal(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset))), values));
  std::vector<float> read(values);
  hdf5::check(H5Dread(dataset, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, read.data()));
  return read;
}

}  // namespace

TEST_CASE("a flight after a warm-up continues the flight without one", "[boids]") {
  constexpr std::ptrdiff_t frame = 400 * 3;
  Sandbox box;
  REQUIRE(box.sweep("plugin: boids\nvariants: cpu\nmeasure: {max_samples: 2}\n"
                    "params: {boids: 400, scene_scale: 15}\n"
                    "cases: [{steps: 13, trajectory_every: 4}, {steps: 5, warmup_steps: 8}]\n"
                    "save: [initial_positions, positions, velocities, trajectory]")
              .status == 0);
  const std::vector<float> trajectory = saved(box, "0/trajectory", 4 * frame);
  CHECK(std::ranges::equal(std::span(trajectory).first(frame),
                           saved(box, "0/initial_positions", frame)));
  CHECK(std::ranges::equal(std::span(trajectory).subspan(2 * frame, frame),
                           saved(box, "1/initial_positions", frame)));
  CHECK(saved(box, "0/positions", frame) == saved(box, "1/positions", frame));
  CHECK(saved(box, "0/velocities", frame) == saved(box, "1/velocities", frame));
}

TEST_CASE("the metrics describe the flock of a state file", "[boids]") {
  Sandbox box;
  box.write("s.csv", "x,y,z,vx,vy,vz\n0,0,0,0.3,0,0\n0,4,0,0,0,0.4\n50,0,0,0.2,0,0\n");
  REQUIRE(
      box.sweep("plugin: boids\nvariants: 'cpu.*'\nmeasure: {max_samples: 3}\n"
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
      {"--cells 9", 2, "one of 8, 27"},
      {"--separation_radius 0", 2, "'separation_radius' must be"},
      {"--animation flock.mp4", 1, "must end in .gif"},
      {"--state_file absent.csv", 1, "cannot read absent.csv"},
  }));
  const Exit exit = Sandbox().shell("runner boids cpu " + flags);
  CHECK(exit.status == status);
  CHECK_THAT(exit.out + exit.err, Says(says));
}
