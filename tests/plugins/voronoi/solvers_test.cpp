#include "brute/brute.hpp"
#include "check/check.hpp"
#include "grid/cpu_grid.hpp"
#include "real/cpu_real_tiles.hpp"
#include "solver_checks.hpp"
#include "tiles/cpu_tiles.hpp"

#include <assay/support/random.hpp>

#include <set>

using namespace voronoi;

namespace {

template <class Binned>
Solver binned(int setting) {
  return [=](Size size, const Points& sites) {
    Labels labels(size.pixels(), ~0U);
    Binned solver(size, sites.size(), setting);
    solver.bin(sites);
    solver.label(labels);
    return labels;
  };
}

}  // namespace

TEST_CASE("brute force gives the one right map", "[voronoi]") {
  check_solver([](Size size, const Points& sites) {
    Labels labels(size.pixels(), ~0U);
    solve_brute(size, sites, labels);
    return labels;
  });
}

TEST_CASE("the grid gives the one right map with any number of bins", "[voronoi]") {
  check_solver(binned<CpuGrid>(GENERATE(0, 8, 23)));
}

TEST_CASE("the tiles give the one right map with any number of threads", "[voronoi]") {
  check_solver(binned<CpuTiles>(GENERATE(1, 3)));
}

TEST_CASE("the tiles give the one right map however the sites crowd", "[voronoi]") {
  check_solver_on_crowds(binned<CpuTiles>(2));
}

TEST_CASE("the rows give the one right map", "[voronoi]") {
  check_solver([](Size size, const Points& sites) {
    Labels labels(size.pixels(), ~0U);
    CpuRows rows(size, 2);
    rows.bin(sites);
    rows.label(labels);
    return labels;
  });
}

TEST_CASE("whole pixels as real points give the same map", "[voronoi]") {
  check_solver([](Size size, const Points& sites) {
    Labels labels(size.pixels(), ~0U);
    const RealMap map = RealMap::of_pixels(size, sites);
    CpuRealTiles solver(map.surface(0), 2);
    solver.bin(map.sites);
    solver.label(labels);
    return labels;
  });
}

TEST_CASE("the grid has about two sites a bin on a thin map too", "[voronoi]") {
  const Size size = GENERATE(Size{1, 1'000'000}, Size{1'000'000, 3}, Size{1000, 1000});
  CHECK(Grid::of(size, 0, 200).count() == Approx(100).margin(1));
}

TEST_CASE("verification accepts the right map of every awkward problem", "[voronoi]") {
  for (const Problem& problem : awkward_problems()) {
    CAPTURE(problem.name);
    const Labels labels = binned<CpuTiles>(1)(problem.size, problem.sites);
    CHECK(check_labels(problem.size, problem.sites, labels).empty());
  }
}

TEST_CASE("verification catches any one wrong pixel", "[voronoi]") {
  // The wider map has room for the stretches that are looked at together.
  const Size size = GENERATE(Size{19, 14}, Size{59, 14});
  const Points sites{{2, 2}, {14, 2}, {8, 12}, {2, 2}, {size.width + 1, 9}};
  const Labels right = reference_labels(size, sites);
  int missed = 0;
  for (std::size_t offset = 0; offset < right.size(); ++offset) {
    for (const Label other : {0U, 1U, 2U, 3U, 4U, 0xA5A5A5A5U}) {
      Labels labels = right;
      labels[offset] = other;
      missed += other != right[offset] && check_labels(size, sites, labels).empty() ? 1 : 0;
    }
  }
  CHECK(missed == 0);
}

TEST_CASE("verification catches a wrong pixel however the sites lie", "[voronoi]") {
  assay::Random random(1);
  for (const Problem& problem : awkward_problems()) {
    if (problem.sites.size() < 2) continue;
    CAPTURE(problem.name);
    Labels labels = binned<CpuTiles>(1)(problem.size, problem.sites);
    const std::size_t offset = random.below(labels.size());
    labels[offset] = (labels[offset] + 1) % problem.sites.size();
    CHECK_FALSE(check_labels(problem.size, problem.sites, labels).empty());
  }
}

TEST_CASE("verification catches maps that are wrong but consistent", "[voronoi]") {
  const Size size{40, 40};
  const Points sites{{10, 20}, {30, 20}};
  CHECK_FALSE(check_labels(size, sites, Labels(size.pixels(), 0)).empty());

  Labels ties_to_highest = reference_labels(size, {sites[1], sites[0]});
  for (Label& label : ties_to_highest) label = 1 - label;
  CHECK(check_labels(size, sites, ties_to_highest) ==
        "pixel (20, 0) has label 1, but its nearest site is 0");
}

TEST_CASE("generated sites lie on the map, in the shape asked for", "[voronoi]") {
  const Size size{1600, 1600};
  const auto occupied_cells = [&](const char* distribution) {
    std::set<int> cells;
    for (const Point site : generated(distribution, size, 4000)) {
      if (site.x < 0 || site.y < 0 || site.x >= 1600 || site.y >= 1600) FAIL("off the map");
      cells.insert(site.y / 100 * 16 + site.x / 100);
    }
    return cells.size();
  };
  CHECK(occupied_cells("uniform") == 256);
  CHECK(occupied_cells("clustered") < 180);
  CHECK(occupied_cells("ring") == Approx(50).margin(2));  // It only grazes some of its 52.
  CHECK(occupied_cells("line") == 16);
  CHECK(occupied_cells("corner") == 1);
}
