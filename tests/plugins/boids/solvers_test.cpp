#include "baseline/cubic_grid.hpp"
#include "proof/inspect.hpp"
#include "rows/coarse_code.hpp"
#include "rows/host_bins.hpp"
#include "scenes.hpp"
#include "support/catch.hpp"

using namespace boids;

namespace {

const Fly naive = on_cpu(make_cpu_naive);

Fly rows(int threads) {
  return on_cpu([=](const Rules& rules, std::uint32_t boids) {
    return make_cpu_rows(rules, boids, threads);
  });
}

Flown one_step(const State& start) {
  return naive({"", {}, start}, 1, false);
}

bool holds(const RowGrid& grid, Cells cells, Vec3 position) {
  return ((grid.cell_of(position) - cells.first) & grid.lattice.mask) < cells.count;
}

// How many boids the CPU's search meets for one, on average.
double mean_candidates(const Scene& scene) {
  std::vector<Member> members;
  for (const Vec3 position : scene.start.positions) members.push_back({{position, {}}, 0});
  HostBins bins(scene.rules(), scene.start.size(), 1);
  bins.sort(members, true);
  double candidates = 0;
  for (std::size_t id = 0; id < members.size(); id += 100) {
    const Vec3 p = members[id].boid.position;
    for (int row = 0; row < 5 * 5; ++row) {
      const Cells cells = bins.grid().within_reach({p, p}, bins.grid().row_of(p.y) + row % 5 - 2,
                                                   bins.grid().row_of(p.z) + row / 5 - 2);
      bins.each_part(cells, [&](auto part) { candidates += static_cast<double>(part.size()); });
    }
  }
  return 100 * candidates / static_cast<double>(members.size());
}

// Calls visit(a, b) for each pair of boids that are neighbours under some rule.
template <class Visit>
void each_pair(const Scene& scene, Visit visit) {
  const float radius = scene.rules().largest_radius;
  const auto& positions = scene.start.positions;
  for (std::size_t a = 0; a < positions.size(); a += 29) {
    for (const Vec3 b : positions) {
      if (squared_distance(positions[a], b) < radius * radius) visit(positions[a], b);
    }
  }
}

}  // namespace

TEST_CASE("two boids steer as worked out by hand", "[boids]") {
  const State after = one_step({{{0, 0, 0}, {2, 0, 0}}, {{0, 0.5F, 0}, {0, 0, 0.25F}}}).state;
  CHECK(after.velocities[0].x == Approx(0.01 * 2 - 0.1 * 2));
  CHECK(after.velocities[0].y == 0.5F);  // Its own velocity is not subtracted.
  CHECK(after.velocities[0].z == Approx(0.1 * 0.25));
  CHECK(after.positions[1].x == Approx(2 + 0.2 * 0.18));
}

TEST_CASE("a neighbour is strictly within the radius, and may coincide", "[boids]") {
  const auto [offset, near, within_five] = GENERATE(table<Vec3, unsigned, unsigned>({
      {{0, 0, 0}, 1, 1},
      {{std::nextafter(3.0F, 0.0F), 0, 0}, 1, 1},
      {{1, 2, 2}, 0, 1},
      {{0, std::nextafter(5.0F, 0.0F), 0}, 0, 1},
      {{3, 0, 4}, 0, 0},
  }));
  const Counts counts = one_step({{{0, 0, 0}, offset}, {{}, {}}}).counts[0];
  CHECK(counts.of[separation] == near);
  CHECK(counts.of[cohesion] == within_five);
  CHECK(counts.of[alignment] == within_five);
}

TEST_CASE("boids wrap to the very wall, and do not see across it", "[boids]") {
  const Flown flown = one_step({{{100, 100, -99.9F}, {-100, 100, -99.9F}}, {{3, 0, -4}, {}}});
  CHECK(flown.counts[0].of[cohesion] == 0);
  CHECK(flown.state.velocities[0].x == Approx(0.6));
  CHECK(flown.state.positions[0].x == -100);
  CHECK(flown.state.positions[0].y == 100);
  CHECK(flown.state.positions[0].z == 100);
}

TEST_CASE("a step agrees with float64, from fresh and evolved states", "[boids]") {
  for (Scene scene : hard_scenes()) {
    for (const char* age : {"fresh", "evolved"}) {
      CAPTURE(scene.name, age);
      Flown flown = rows(2)(scene, 1, false);
      CHECK_NOTHROW(inspect_step(scene.rules(), scene.start.size(),
                                 {1, scene.start.view(), flown.state.view(), flown.counts.data()},
                                 1));
      scene.start = rows(2)(scene, 3, false).state;
    }
  }
}

TEST_CASE("the CPU solvers agree bit for bit", "[boids]") {
  check_agreement(rows(3), naive);
  const Scene spreading = placed_scene("its rows widen", 1000, {2000, 2, FlockShape::ball, 20});
  CHECK(differences(rows(2)(spreading, 60, false), naive(spreading, 60, false)) == 0);
  const Scene scene = random_scene("long", 3000, {.scene_scale = 30});
  CHECK(differences(rows(1)(scene, 120, false), rows(3)(scene, 120, true)) == 0);
}

TEST_CASE("the cells that a single boid searches hold each neighbour once", "[boids]") {
  for (const Scene& scene : hard_scenes()) {
    CAPTURE(scene.name);
    const RowGrid grid = grid_for_single_boids(scene.rules(), 20'000);
    int wrong = 0;
    each_pair(scene, [&](Vec3 a, Vec3 b) {
      const auto holds_b = [&](Cells cells) { return holds(grid, cells, b); };
      wrong += std::ranges::count_if(grid.around(a).of_row, holds_b) == 1 ? 0 : 1;
    });
    CHECK(wrong == 0);
  }
}

TEST_CASE("the cells that a warp searches hold every neighbour", "[boids]") {
  for (const Scene& scene : hard_scenes()) {
    CAPTURE(scene.name);
    const Rules rules = scene.rules();
    if (rules.scene_scale >= 10 * rules.largest_radius) continue;
    const RowGrid grid = grid_for_warps(rules, 200'000);
    const auto row = [&](float coordinate) { return grid.row_of(coordinate); };
    int missed = 0;
    each_pair(scene, [&](Vec3 a, Vec3 b) {
      const Cells cells = grid.within_reach({a, a}, row(b.y), row(b.z));
      const bool found = holds(grid, cells, b) && std::abs(row(a.y) - row(b.y)) <= 2 &&
                         std::abs(row(a.z) - row(b.z)) <= 2;
      missed += found ? 0 : 1;
    });
    CHECK(missed == 0);
  }
}

TEST_CASE("the cells and the candidates follow the flock, wherever it is", "[boids]") {
  constexpr std::uint32_t boids = 20'000;
  const double snug = mean_candidates(placed_scene("", boids, {58}));
  for (const Placement& placement : {Placement{1e4, 58},
                                     {1e4, 46, FlockShape::cube, 2},
                                     {1e5, 58, FlockShape::cube, 1, 1},
                                     {1e4, 250, FlockShape::sheet},
                                     {1e5}}) {
    CAPTURE(placement.size, placement.flocks);
    const Scene scene = placed_scene("", boids, placement);
    CHECK(mean_candidates(scene) < 3 * snug);
    CHECK(grid_for_single_boids(scene.rules(), 100 * boids).size() < 3 * 100 * boids);
  }
}

TEST_CASE("a wrapping lattice spreads a sheet in any plane, and a cube, over its cells",
          "[boids]") {
  const Lattice lattice = wrapping_lattice(1 << GENERATE(14, 18), 1);
  const int square = static_cast<int>(std::sqrt(lattice.mask));
  const int cube = static_cast<int>(std::cbrt(lattice.mask));
  for (const auto& [x, y, z] : {std::array{square, square, 1},
                                {square, 1, square},
                                {1, square, square},
                                {cube, cube, cube}}) {
    std::vector<int> uses(lattice.mask + 1);
    for (int at = 0; at < x * y * z; ++at) ++uses[lattice.cell(at % x, at / x % y, at / x / y)];
    CHECK(std::ranges::max(uses) <= 4);
  }
}

TEST_CASE("coarse codes pass every neighbour, and few others", "[boids]") {
  for (const Scene& scene : hard_scenes()) {
    CAPTURE(scene.name);
    const CoarseCode coarse(scene.rules());
    int missed = 0;
    each_pair(scene, [&](Vec3 a, Vec3 b) {
      missed += coarse.excess(coarse.of(a), coarse.of(b)) < 0 ? 0 : 1;
    });
    CHECK(missed == 0);
  }
  const CoarseCode coarse{Settings{}};
  CHECK(coarse.excess(coarse.of({-50, 1, 70}), coarse.of({-53.2F, 4.2F, 66.8F})) >= 0);
}

TEST_CASE("the classic grids search 8 or 27 cells", "[boids]") {
  const int cells = GENERATE(8, 27);
  const Rules rules{Settings{}};
  const CubicGrid grid(rules, 5000, cells);
  const std::vector<CellRange> one_each(grid.size(), {0, 1});
  int visited = 0;
  grid.search(one_each.data(), {1, -33, 57}, reach_of(rules), [&](std::uint32_t) { ++visited; });
  CHECK(visited == cells);
}

TEST_CASE("settings beyond the arithmetic are refused", "[boids]") {
  CHECK_THROWS_WITH(Rules({1e6F, 0.2F, 1, {0.1F, 0.1F, 0.1F}}), Says("cannot resolve"));
  CHECK_THROWS_WITH(Rules({.max_speed = 1e6F}), Says("max_speed is too far above"));
  CHECK_THROWS_WITH(Rules({100, 0.2F, 1, {1e6F, 3, 5}, {0, 0.1F, 0.1F}}),
                    Says("radii differ too much"));
  CHECK_NOTHROW(Rules({100, 0.2F, 500, {200, 3, 5}, {0, 0.1F, 0.1F}}));
}
