#include "scenes.hpp"

#include "support/catch.hpp"

#include <assay/support/random.hpp>

using namespace boids;

namespace {

Scene at_rest(const std::string& name, const std::vector<Vec3>& positions) {
  return {name, {}, {positions, std::vector<Vec3>(positions.size())}};
}

// Many pairs lie at exactly 3 and 5, and boids on every wall and on the edges of cells.
Scene lattice(const std::string& name, float spacing) {
  Scene scene = at_rest(name, {});
  const auto at = [&](int index) { return static_cast<float>(index % 11 - 5) * spacing; };
  for (int index = 0; index < 11 * 11 * 11; ++index) {
    scene.start.positions.push_back({at(index), at(index / 11), at(index / 121)});
  }
  scene.start.velocities.resize(scene.start.size());
  scene.settings.scene_scale = at(10);
  return scene;
}

// A random scene, shrunk into the corner of a larger cube.
Scene cornered(const std::string& name, std::uint32_t boids, float half_side, float scene_scale) {
  Scene scene = random_scene(name, boids, {.scene_scale = half_side});
  const float shift = scene_scale - half_side;
  for (Vec3& p : scene.start.positions) p = {p.x + shift, p.y - shift, p.z + shift};
  scene.settings.scene_scale = scene_scale;
  return scene;
}

// Dense on average, but with a crowd in one place and stragglers far apart in their rows.
Scene uneven() {
  Scene scene = random_scene("uneven", 3000, {.scene_scale = 18});
  for (Vec3& p : std::span(scene.start.positions).subspan(200)) p = {p.x / 5, p.y / 5, p.z / 5};
  return scene;
}

}  // namespace

Fly on_cpu(const MakeSolver& make) {
  return [=](const Scene& scene, int steps, bool in_place) {
    State start = scene.start;
    const std::vector<Vec3> zeros(start.size());
    Flown flown{in_place ? start : State{zeros, zeros}, std::vector<Counts>(start.size())};
    make(scene.rules(), start.size())
        ->advance({in_place ? flown.state.view() : start.view(), flown.state.view(), steps,
                   flown.counts.data()},
                  [](const char*) {});
    return flown;
  };
}

Scene random_scene(const std::string& name, std::uint32_t boids, Settings settings) {
  Scene scene{name, settings, {}};
  assay::Random random(boids);
  const auto within = [&](float limit) {
    const auto component = [&] { return static_cast<float>(limit * (2 * random.uniform() - 1)); };
    return Vec3{component(), component(), component()};
  };
  for (std::uint32_t id = 0; id < boids; ++id) {
    scene.start.positions.push_back(within(settings.scene_scale));
    scene.start.velocities.push_back(within(settings.max_speed * 0.7F));
  }
  return scene;
}

Scene placed_scene(const std::string& name, std::uint32_t boids, const Placement& placement) {
  Scene scene = random_scene(name, boids, {.scene_scale = placement.scene_scale});
  scatter(scene.start.positions, placement, boids);
  return scene;
}

const std::vector<Scene>& hard_scenes() {
  static const std::vector<Scene> scenes = [] {
    Scene too_fast =
        random_scene("above the top speed", 500, {.scene_scale = 15, .max_speed = 900});
    too_fast.settings.max_speed = 2;
    return std::vector<Scene>{
        at_rest("none", {}),
        at_rest("one", {{1, 2, 3}}),
        at_rest("two", {{0, 0, 0}, {1, 1, 1}}),
        at_rest("coincident", std::vector<Vec3>(700, {7, -7, 0.1F})),
        lattice("whole lattice", 1),
        lattice("lattice within rounding of the radii", 0.6F),
        lattice("sparse lattice", 5),
        random_scene("fewer boids than cells", 900, {}),
        random_scene("sparse, with S no multiple of R", 2000, {.scene_scale = 27.3F}),
        random_scene("dense", 2500, {.scene_scale = 9.9F}),
        random_scene("a cube within one radius", 1100, {.scene_scale = 1}),
        random_scene("three radii", 1500, {12, 0.5F, 3, {2, 4.5F, 3.3F}, {0.2F, 0.03F, -0.4F}}),
        random_scene("three radii, sparse", 1500,
                     {40, 0.5F, 3, {2, 3.3F, 6}, {0.2F, 0.03F, -0.4F}}),
        random_scene("tiny units", 1500, {3e-3F, 0.2F, 2e-4F, {1e-3F, 1e-5F, 1e-3F}}),
        random_scene("tiny units, dense", 2000, {3e-3F, 0.2F, 2e-4F, {1e-3F, 1e-5F, 1e-3F}}),
        {"neighbours that rounding puts cells apart",
         {.scene_scale = 1e6},
         {{{199995.0625F, 813953.25F, -906976.8125F}, {200000.03125F, 813953.625F, -906977.0625F}},
          std::vector<Vec3>(2)}},
        random_scene("strides longer than the cube", 300, {.scene_scale = 8, .dt = 100}),
        cornered("all in one cell", 1200, 2, 100),
        cornered("far from the origin", 1000, 16, 1e6),
        uneven(),
        placed_scene("far flocks and strays", 1500, {3e4, 4, FlockShape::ball, 3, 100}),
        placed_scene("a sheet in a vast cube", 1500, {1e4, 60, FlockShape::sheet}),
        placed_scene("crowds at the limit of float32", 900, {5e6, 3, FlockShape::ball, 2}),
        too_fast};
  }();
  return scenes;
}

int differences(const Flown& one, const Flown& other) {
  int different = 0;
  for (std::uint32_t id = 0; id < one.state.size(); ++id) {
    bool same = true;
    for (int k = 0; k < 3; ++k) {
      same &= bits_of(one.state.positions[id][k]) == bits_of(other.state.positions[id][k]) &&
              bits_of(one.state.velocities[id][k]) == bits_of(other.state.velocities[id][k]) &&
              one.counts[id].of[k] == other.counts[id].of[k];
    }
    different += same ? 0 : 1;
  }
  return different;
}

void check_agreement(const Fly& fly, const Fly& trusted) {
  for (const Scene& scene : hard_scenes()) {
    for (const int steps : {1, 2}) {
      const Flown expected = trusted(scene, steps, false);
      for (const bool in_place : {false, true}) {
        CAPTURE(scene.name, steps, in_place);
        CHECK(differences(fly(scene, steps, in_place), expected) == 0);
      }
    }
  }
}
