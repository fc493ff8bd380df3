#include "real_checks.hpp"

#include "check/real_check.hpp"

#include <assay/support/random.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace voronoi {
namespace {

constexpr double radians = std::numbers::pi / 180;
constexpr Placement earth = Placement::earth;
constexpr Placement plane = Placement::plane;

Places operator+(Places first, const Places& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Shuffled, so that the lowest index of a tie lies in any direction.
Places lattice(Coordinates first, double spacing, int columns, int rows) {
  Places points;
  for (int index = 0; index < columns * rows; ++index) {
    const int row = index / columns;
    points.push_back({first[0] + index % columns * spacing, first[1] + row * spacing});
  }
  std::shuffle(points.begin(), points.end(), std::mt19937(columns));
  return points;
}

Places line(std::size_t count, double length) {
  Places points = scattered(count, {0, 0}, {length, 0});
  for (auto& [x, y] : points) y = 0.7 * x;
  return points;
}

Places circle(std::size_t count, double radius) {
  Places points = scattered(count, {0, 0}, {360, 0});
  for (auto& point : points)
    point = {radius * std::cos(point[0] * radians), radius * std::sin(point[0] * radians)};
  return points;
}

std::vector<RealProblem> make_problems() {
  const Places globe = scattered(300, {-180, -90}, {180, 90});
  const Places corners{{0, 0}, {1, 1}};
  return {
      {"one place", earth, {9, 5}, {{12, 34}}},
      {"one pixel", earth, {1, 1}, globe},
      {"one row", earth, {67, 1}, globe},
      {"one column", plane, {1, 67}, globe},
      {"a tile is the whole globe", earth, {7, 6}, globe},
      {"the globe", earth, {131, 67}, globe},
      {"a few places", earth, {160, 80}, scattered(5, {-180, -90}, {180, 90})},
      {"across 180°",
       earth,
       {70, 50},
       scattered(20, {170, -30}, {180, -10}) + scattered(21, {-180, -30}, {-170, -10})},
      {"around a pole", earth, {90, 40}, scattered(60, {0, 88}, {360, 90})},
      {"names for one place",
       earth,
       {64, 32},
       {{180, 5}, {-180, 5}, {10, 90}, {-70, 90}, {350, -3}, {-10, -3}, {3, -90}, {0, -90}}},
      {"ties on meridians", earth, {36, 18}, lattice({-180, -90}, 30, 13, 7)},
      {"the equator", earth, {72, 36}, lattice({-180, 0}, 2, 181, 1) + Places{{0, 89}, {0, -89}}},
      {"a town in the world",
       earth,
       {48, 24},
       scattered(1500, {2.3, 48.8}, {2.4, 48.9}) + scattered(9, {-180, -90}, {180, 90})},
      {"a garden", earth, {50, 50}, scattered(100, {151.2, -33.8}, {151.2001, -33.7999})},
      {"ties in decimals", plane, {41, 41}, lattice({0.1, 0.3}, 0.1, 11, 11)},
      {"repeats", plane, {40, 33}, globe + globe + globe},
      {"one point many times", plane, {20, 20}, Places(300, {5, 5})},
      {"many to a pixel", plane, {20, 12}, scattered(6000, {0, 0}, {5, 3})},
      {"a line", plane, {48, 40}, line(2000, 1)},
      {"a circle around a pixel",
       plane,
       {33, 33},
       circle(1200, 1) + Places{{-1, 0}, {1, 0}, {0, 1}, {0, -1}}},
      {"closer than single precision",
       plane,
       {48, 48},
       corners + scattered(200, {0.5, 0.5}, {0.5 + 1e-8, 0.5 + 1e-8})},
      {"far from the origin", plane, {50, 40}, scattered(50, {5e6, 4e14}, {5e6 + 100, 4e14 + 80})},
      {"huge", plane, {30, 30}, scattered(30, {-1e300, -1e300}, {1e300, 1e300})},
      {"tiny", plane, {30, 30}, scattered(30, {0, 0}, {1e-300, 1e-300})},
  };
}

}  // namespace

Places scattered(std::size_t count, Coordinates low, Coordinates high) {
  assay::Random random(count);
  Places points(count);
  for (Coordinates& point : points) {
    for (const int axis : {0, 1})
      point[axis] = low[axis] + (high[axis] - low[axis]) * random.uniform();
  }
  return points;
}

Labels RealProblem::reference_labels() const {
  const Placed frame = placed();
  const double side =
      std::max(frame.pixel_x.back() - frame.pixel_x[0], frame.pixel_y[0] - frame.pixel_y.back());
  const double tie = std::ldexp(placement == earth ? 1 : side, -47);
  Labels labels;
  std::vector<double> distances(points.size());
  for (const double y : frame.pixel_y) {
    for (const double x : frame.pixel_x) {
      double* distance = distances.data();
      for (const auto& [site_x, site_y] : points) {
        double across = site_x - x;
        double up = site_y - y;
        if (placement == earth) {  // The haversine formula, for the chord.
          across = 2 * std::sin(std::remainder(across, 360) * radians / 2) *
                   std::sqrt(std::cos(y * radians) * std::sin((90 - std::abs(site_y)) * radians));
          up = 2 * std::sin(up * radians / 2);
        }
        *distance++ = std::hypot(across, up);
      }
      const double limit = *std::min_element(distances.data(), distance) + tie;
      labels.push_back(
          std::find_if(distances.data(), distance, [&](double each) { return each <= limit; }) -
          distances.data());
    }
  }
  return labels;
}

const std::vector<RealProblem>& real_problems() {
  static const std::vector<RealProblem> problems = make_problems();
  return problems;
}

void check_real_solver(const RealSolver& solve) {
  const std::vector<RealProblem>& problems = real_problems();
  static std::vector<Labels> expected(problems.size());
  for (std::size_t index = 0; index < problems.size(); ++index) {
    CAPTURE(problems[index].name);
    if (expected[index].empty()) expected[index] = problems[index].reference_labels();
    const RealMap map = problems[index].placed().map;
    const Labels labels = solve(map);
    REQUIRE(labels.size() == expected[index].size());
    const std::size_t first_wrong =
        std::ranges::mismatch(labels, expected[index]).in1 - labels.begin();
    CHECK(first_wrong == labels.size());
    CHECK_THAT(check_real_labels(map.surface(), map.sites, labels), Catch::Equals(""));
  }
}

void check_real_solver_on_crowds(const RealSolver& solve) {
  const Places towns =
      scattered(9000, {10, 40}, {14, 44}) + scattered(3000, {-180, -90}, {180, 90});
  for (const RealProblem& problem : std::vector<RealProblem>{
           {"the globe", earth, {400, 200}, scattered(20'000, {-180, -90}, {180, 90})},
           {"towns", earth, {512, 256}, towns},
           {"a road", earth, {200, 150}, line(9000, 60)},
           {"a circle", plane, {201, 201}, circle(5000, 3)},
           {"within a tie of each other",
            plane,
            {60, 60},
            Places{{0, 0}, {1, 1}} + scattered(300, {0.5, 0.5}, {0.5 + 1e-13, 0.5 + 1e-13})},
       }) {
    CAPTURE(problem.name);
    const RealMap map = problem.placed().map;
    CHECK_THAT(check_real_labels(map.surface(), map.sites, solve(map)), Catch::Equals(""));
  }
}

}  // namespace voronoi
