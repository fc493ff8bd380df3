#include "scenes.hpp"
#include "support/gpu.hpp"
#include "support/sandbox.hpp"

using namespace boids;

namespace {

const Fly cpu_rows =
    on_cpu([](const Rules& rules, std::uint32_t boids) { return make_cpu_rows(rules, boids, 4); });

Fly on_gpu(const MakeSolver& make) {
  return [=](const Scene& scene, int steps, bool in_place) {
    const std::vector<Vec3> zeros(scene.start.size());
    const auto positions = to_device(in_place ? scene.start.positions : zeros);
    const auto velocities = to_device(in_place ? scene.start.velocities : zeros);
    const auto start_positions = to_device(scene.start.positions);
    const auto start_velocities = to_device(scene.start.velocities);
    const auto counts = to_device(std::vector<Counts>(zeros.size()));
    const Flock to{positions.data(), velocities.data()};
    const Flock from = in_place ? to : Flock{start_positions.data(), start_velocities.data()};
    const auto solver = make(scene.rules(), scene.start.size());
    const auto spare_positions = to_device(scene.start.positions);
    const auto spare_velocities = to_device(scene.start.velocities);
    const Flock spare{spare_positions.data(), spare_velocities.data()};
    solver->advance({spare, spare, 2}, [](const char*) {});  // It must leave nothing behind.
    solver->advance({from, to, steps, counts.data()}, [](const char*) {});
    return Flown{{to_host(positions), to_host(velocities)}, to_host(counts)};
  };
}

}  // namespace

TEST_CASE("all pairs on the GPU give the CPU's bits", "[boids][gpu]") {
  if (no_gpu()) return;
  const Launch launch{nullptr, GENERATE(7, 1024)};
  check_agreement(on_gpu([=](const Rules& rules, std::uint32_t boids) {
                    return make_cuda_naive(rules, boids, launch);
                  }),
                  cpu_rows);
}

TEST_CASE("the classic grids give the CPU's bits", "[boids][gpu]") {
  if (no_gpu()) return;
  const auto make = GENERATE(&make_cuda_scattered, &make_cuda_coherent);
  const int cells = GENERATE(8, 27);
  check_agreement(on_gpu([=](const Rules& rules, std::uint32_t boids) {
                    return make(rules, boids, cells, {nullptr, cells == 8 ? 128 : 1024});
                  }),
                  cpu_rows);
}

TEST_CASE("rows on the GPU give the CPU's bits, over more steps than one graph holds",
          "[boids][gpu]") {
  if (no_gpu()) return;
  constexpr std::uint32_t all = max_boids;
  const auto sizes = GENERATE_COPY(FlockSizes{.small = all}, FlockSizes{.small = 0},
                                   FlockSizes{.small = 0, .large = 0, .most_candidates = 500});
  CAPTURE(sizes.small, sizes.large);
  const Fly rows = on_gpu([=](const Rules& rules, std::uint32_t boids) {
    return make_cuda_rows(rules, boids, nullptr, sizes);
  });
  check_agreement(rows, cpu_rows);
  // Its crowds form after the first leg.
  Scene gathering = placed_scene("gathering", 2000, {1000, 60});
  gathering.settings = {1000, 0.2F, 9, {5, 3, 5}, {0.01F, 0.001F, 0}};
  for (std::uint32_t id = 0; id < 2000; ++id) {
    const Vec3 p = gathering.start.positions[id];
    gathering.start.velocities[id] = {-p.x / 12, -p.y / 12, -p.z / 12};
  }
  for (const Scene& scene :
       {random_scene("dense", 20'000, {.scene_scale = 20}),
        random_scene("sparse", 20'000, {.scene_scale = 60}),
        placed_scene("on every cell of the lattice", 80'000, {1e4, 150}),
        placed_scene("many balls", 20'000, {1e5, 3, FlockShape::ball, 50, 5000}), gathering}) {
    CAPTURE(scene.name);
    CHECK(differences(rows(scene, 101, false), cpu_rows(scene, 101, false)) == 0);
  }
}

TEST_CASE("a flock with more rows than one batch of the scan gives the CPU's bits",
          "[boids][gpu]") {
  if (no_gpu()) return;
  const Scene scene = random_scene("many rows", 350'001, {.scene_scale = GENERATE(160.0F, 250.0F)});
  const Fly rows = on_gpu([](const Rules& rules, std::uint32_t boids) {
    return make_cuda_rows(rules, boids, nullptr, {.large = 150'000});
  });
  CHECK(differences(rows(scene, 3, true), cpu_rows(scene, 3, true)) == 0);
}

TEST_CASE("every variant reports the same flock, and both phases", "[boids][gpu]") {
  if (no_gpu()) return;
  using namespace assay::host;
  Sandbox box;
  REQUIRE(box.sweep("plugin: boids\nvariants: [cpu, cuda.scattered, cuda.coherent, cuda]\n"
                    "params: {boids: 30000, steps: 40, trajectory_every: 8}\nmeasure: "
                    "{max_samples: 1, disturbed: keep}")
              .status == 0);
  const Results results = box.results();
  const Reals speeds = results.cases.get<Reals>("mean_speed");
  CHECK(speeds == Reals(4, speeds.at(0)));
  for (const char* phase : {"binning", "rules"}) {
    CHECK(std::ranges::all_of(results.samples.get<Reals>(phase), [](double s) { return s > 0; }));
  }
}
