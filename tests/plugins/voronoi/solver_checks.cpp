#include "solver_checks.hpp"

#include "check/check.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace voronoi {
namespace {

// Shuffled, so that the lowest index of a tie lies in any direction.
Points lattice(Size size, int spacing) {
  Points sites;
  for (int y = 0; y < size.height; y += spacing) {
    for (int x = 0; x < size.width; x += spacing) sites.push_back({x, y});
  }
  std::shuffle(sites.begin(), sites.end(), std::mt19937(spacing));
  return sites;
}

// All exactly 1105 from the centre: there are 108.
Points exact_circle(Point centre) {
  Points sites;
  for (int x = 1105; x >= -1105; --x) {
    const auto y = static_cast<int>(std::lround(std::sqrt(1105 * 1105 - x * x)));
    if (x * x + y * y != 1105 * 1105) continue;
    sites.insert(sites.end(), {{centre.x + x, centre.y + y}, {centre.x + x, centre.y - y}});
  }
  return sites;
}

Points spread_around(Size size, std::size_t count) {
  Points sites = generated("uniform", {3 * size.width, 3 * size.height}, count);
  for (Point& site : sites) site = {site.x - size.width, site.y - size.height};
  return sites;
}

Points crowded_and(Size size, Point stray) {
  Points sites = generated("corner", size, 5000);
  sites.push_back(stray);
  return sites;
}

Points repeated(const Points& sites, int times) {
  Points all;
  for (int time = 0; time < times; ++time) all.insert(all.end(), sites.begin(), sites.end());
  return all;
}

std::vector<Problem> make_problems() {
  constexpr int far = max_coordinate;
  std::vector<Problem> problems{
      {"one pixel", {1, 1}, {{5, 5}, {0, 1}, {1, 0}}},
      {"one site", {70, 33}, {{69, 0}}},
      {"duplicates", {64, 64}, {{9, 9}, {40, 40}, {9, 9}, {40, 40}, {9, 9}}},
      {"one site many times", {40, 40}, Points(300, {20, 20})},
      {"collinear", {101, 67}, {{90, 30}, {10, 30}, {50, 30}, {30, 30}, {70, 30}}},
      {"fine lattice", {67, 45}, lattice({67, 45}, 2)},
      {"lattice on the tiles' seams", {160, 132}, lattice({161, 133}, 16)},
      {"every pixel a site", {36, 35}, lattice({36, 35}, 1)},
      {"exact circle", {96, 96}, exact_circle({48, 47})},
      {"mostly outside", {131, 97}, spread_around({131, 97}, 200)},
      {"a tie across the top edge", {3, 3}, {{1, 0}, {1, -1}, {2, 1}, {2, -1}, {0, -3}, {0, 3}}},
      {"all outside", {50, 50}, {{-10, -10}, {70, 25}, {25, 60}, {-300, 25}}},
      {"at the limits", {100, 100}, {{-far + 100, 50}, {far, 50}, {50, far}, {50, -far + 100}}},
      {"at the corners of the limits",
       {70, 70},
       {{far, far}, {-far, far}, {far, -far}, {-far, -far}}},
      {"just inside packed scores", {64, 64}, {{-262'100, 32}, {262'164, 32}, {32, 262'164}}},
      {"one column", {1, 1009}, generated("uniform", {1, 1009}, 40)},
      {"one row", {1013, 1}, generated("uniform", {1013, 1}, 40)},
      {"wider than 32767", {70'001, 3}, {{3, 0}, {70'000, 2}, {1, 1}}},
      {"taller than 65535", {2, 70'001}, generated("clustered", {2, 70'001}, 9)},
      {"the most sites that one kernel sorts", {67, 37}, generated("clustered", {67, 37}, 32'768)},
      {"one more", {67, 37}, generated("uniform", {67, 37}, 32'769)},
      {"many rows of bins, most empty", {8, 3000}, generated("corner", {8, 3000}, 1500)},
      {"crowded, with one off the map", {150, 90}, crowded_and({150, 90}, {-3, 40})},
      {"crowded, with one at the limits", {90, 70}, crowded_and({90, 70}, {far, -far})},
      {"crowded on a lattice", {70, 67}, repeated(lattice({70, 67}, 34), 900)},
  };
  for (const std::string& distribution : distribution_names()) {
    for (const std::size_t count : {7, 150, 900}) {
      problems.push_back({distribution, {211, 149}, generated(distribution, {211, 149}, count)});
    }
    problems.push_back({distribution, {256, 128}, generated(distribution, {256, 128}, 190)});
  }
  return problems;
}

}  // namespace

Points generated(const std::string& distribution, Size size, std::size_t count) {
  Points sites(count);
  generate_sites(distribution, size, count, sites);
  return sites;
}

Labels reference_labels(Size size, const Points& sites) {
  Labels labels;
  const Point* const first = sites.data();
  const Point* const end = first + sites.size();
  for (std::int64_t y = 0; y < size.height; ++y) {
    for (std::int64_t x = 0; x < size.width; ++x) {
      std::int64_t least = INT64_MAX;
      const Point* nearest = first;
      for (const Point* site = first; site != end; ++site) {
        const std::int64_t square = (site->x - x) * (site->x - x) + (site->y - y) * (site->y - y);
        if (square < least) least = square, nearest = site;
      }
      labels.push_back(nearest - first);
    }
  }
  return labels;
}

const std::vector<Problem>& awkward_problems() {
  static const std::vector<Problem> problems = make_problems();
  return problems;
}

void check_solver_on_crowds(const Solver& solve) {
  for (const std::string& distribution : distribution_names()) {
    for (const Size size : {Size{700, 500}, Size{30'011, 9}, Size{5, 40'009}}) {
      for (const std::size_t count : {5000, 60'000}) {
        CAPTURE(distribution, size.width, count);
        Points sites = generated(distribution, size, count);
        if (distribution == "ring" && count == 5000) sites.push_back({-40, 3});
        CHECK_THAT(check_labels(size, sites, solve(size, sites)), Catch::Equals(""));
      }
    }
  }
}

void check_solver(const Solver& solve) {
  const std::vector<Problem>& problems = awkward_problems();
  static std::vector<Labels> expected(problems.size());
  for (std::size_t index = 0; index < problems.size(); ++index) {
    const Problem& problem = problems[index];
    CAPTURE(problem.name, problem.sites.size(), problem.size.width);
    if (expected[index].empty()) expected[index] = reference_labels(problem.size, problem.sites);
    const Labels labels = solve(problem.size, problem.sites);
    REQUIRE(labels.size() == expected[index].size());
    const std::size_t first_wrong =
        std::mismatch(labels.begin(), labels.end(), expected[index].begin()).first - labels.begin();
    CHECK(first_wrong == labels.size());
  }
}

}  // namespace voronoi
