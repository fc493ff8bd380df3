#include "brute/brute.hpp"
#include "check/real_check.hpp"
#include "real/cpu_real_tiles.hpp"
#include "real_checks.hpp"

using namespace voronoi;

namespace {

RealSolver real_tiles(int threads) {
  return [=](const RealMap& map) {
    Labels labels(map.surface().size.pixels(), ~0U);
    CpuRealTiles solver(map.surface(), threads);
    solver.bin(map.sites);
    solver.label(labels);
    return labels;
  };
}

std::vector<double> rounded(std::vector<double> numbers) {
  for (double& number : numbers) number = std::round(number * 1e6) / 1e6;
  return numbers;
}

}  // namespace

TEST_CASE("brute force gives the one right map of real points", "[voronoi]") {
  check_real_solver([](const RealMap& map) {
    Labels labels(map.surface().size.pixels(), ~0U);
    solve_real_brute(map.surface(), map.sites, labels);
    return labels;
  });
}

TEST_CASE("the tiles give the one right map of real points", "[voronoi]") {
  check_real_solver(real_tiles(1));
  check_real_solver_on_crowds(real_tiles(3));
}

TEST_CASE("the tree drops repeats of sites that differ only in their last digit", "[voronoi]") {
  std::vector<Vector> sites(1000, {0.3, 0, 0.3});
  for (std::size_t index = 1; index < sites.size(); index += 2) sites[index].x = 0.1 + 0.2;
  CpuTree tree;
  tree.build(sites);
  REQUIRE(tree.view().counts[0] == 1);
  CHECK(tree.view().leaves[0][1].label == 1);
  CHECK((tree.view().leaves[0][2].at == nowhere()));
}

TEST_CASE("verification catches any one wrong pixel among real points", "[voronoi]") {
  // The first two tie on a column, and the fourth repeats the first.
  const RealProblem problem{"",
                            GENERATE(Placement::earth, Placement::plane),
                            {19, 11},
                            {{20, 0}, {40, 0}, {25, 9}, {20, 0}, {35.01, -3}, {35.011, -3}}};
  const RealMap map = problem.placed().map;
  const Labels right = problem.reference_labels();
  REQUIRE_THAT(check_real_labels(map.surface(), map.sites, right), Catch::Equals(""));
  int missed = 0;
  for (std::size_t offset = 0; offset < right.size(); ++offset) {
    for (const Label other : {0U, 1U, 2U, 3U, 4U, 5U, 6U, 0xA5A5A5A5U}) {
      Labels labels = right;
      labels[offset] = other;
      const bool passes = check_real_labels(map.surface(), map.sites, labels).empty();
      missed += other != right[offset] && passes ? 1 : 0;
    }
  }
  CHECK(missed == 0);
}

TEST_CASE("verification refuses the flat map of places on Earth", "[voronoi]") {
  const Places places{{10, 60}, {30, 80}};
  const Placed placed = place(places, Placement::earth, {40, 40});
  Labels flat;
  for (const double y : placed.pixel_y) {
    for (const double x : placed.pixel_x) flat.push_back(x + y > 90 ? 1 : 0);
  }
  CHECK_THAT(check_real_labels(placed.map.surface(), placed.map.sites, flat),
             Catch::Contains("has label 0, but its nearest site is 1"));
}

TEST_CASE("the plane is framed like fit", "[voronoi]") {
  const Places points{{10, 1}, {14, 3}, {11.4, 2}};
  const Placed placed = place(points, Placement::plane, {5, 5});
  CHECK(placed.pixel_x == std::vector<double>{10, 11, 12, 13, 14});
  CHECK(placed.pixel_y == std::vector<double>{4, 3, 2, 1, 0});
  CHECK((placed.pixels == place(points, Placement::fit, {5, 5}).pixels));
  CHECK(place(points, Placement::plane, {3, 1}).pixel_x == std::vector<double>{10, 12, 14});
  CHECK_THROWS_WITH(place(Places{{-1e308, 0}, {1e308, 0}}, Placement::plane, {2, 9}),
                    Catch::Contains("beyond 1.8e308"));
}

TEST_CASE("Earth is framed around the places, and no further than the globe", "[voronoi]") {
  using Numbers = std::vector<double>;
  const auto [places, size, longitudes, latitudes] =
      GENERATE(table<Places, Size, Numbers, Numbers>({
          {{{10, 59}, {14, 61}}, {3, 3}, {10, 12, 14}, {61, 60, 59}},
          {{{177, 0}, {-179, 0}}, {3, 1}, {177, 179, 181}, {0}},
          {{{358, 0}, {2, 0}}, {3, 1}, {-2, 0, 2}, {0}},
          {{{200, 0}, {204, 0}}, {3, 1}, {200, 202, 204}, {0}},
          {{{0, 90}, {0, 70}}, {1, 2}, {0}, {80, 60}},
          {{{-180, -90}, {-60, 0}, {30, 0}, {100, 0}, {180, 90}, {-120, 0}, {-20, 0}},
           {4, 2},
           {-135, -45, 45, 135},
           {45, -45}},
          {{{0, 90}}, {2, 2}, {-90, 90}, {45, -45}},
      }));
  CAPTURE(places[0][0]);
  const Placed placed = place(places, Placement::earth, size);
  CHECK(rounded(placed.pixel_x) == longitudes);
  CHECK(rounded(placed.pixel_y) == latitudes);
  CHECK(std::ranges::all_of(placed.pixels, [map = size](Point at) { return map.holds(at); }));
}
