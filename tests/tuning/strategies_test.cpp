#include "support/catch.hpp"
#include "tuning/strategies/strategy.hpp"

#include <cmath>
#include <set>

using namespace assay::host;

namespace {

Space cube(std::size_t axes, std::int64_t values) {
  Space space{std::vector<std::vector<Value>>(axes), {}};
  for (auto& axis : space.axes)
    for (std::int64_t value = 1; value <= values; ++value) axis.emplace_back(value);
  return space;
}

double bowl(const Point& point) {
  double cost = 0;
  for (std::size_t axis = 0; axis < point.size(); ++axis)
    cost += std::pow(point[axis] - 1.0 - static_cast<double>(axis), 2);
  return point[0] > 7 ? not_a_number : cost;
}

// Goes on from `trials`, and asks for guesses on the way if `peeks`.
std::vector<Trial> try_points(const std::string& name, const Space& space, std::size_t count,
                              std::uint64_t seed = 1, std::vector<Trial> trials = {},
                              bool peeks = false) {
  std::set<Point> taken;
  for (const Trial& trial : trials) taken.insert(trial.point);
  const PointTest is_open = [&](const Point& point) { return !taken.contains(point); };
  const auto strategy = name == "exhaustive" ? exhaustive_strategy(space, is_open)
                        : name == "random"   ? random_strategy(space, is_open, seed)
                                             : model_strategy(space, is_open, seed);
  while (trials.size() < count) {
    const std::vector<Point> chosen = strategy->choose(1, trials, {});
    if (chosen.empty()) break;
    REQUIRE(space.allows(chosen[0]));
    REQUIRE(taken.insert(chosen[0]).second);
    if (peeks) strategy->choose(5, trials, chosen);
    trials.push_back({chosen[0], bowl(chosen[0])});
  }
  return trials;
}

bool have_same_points(const std::vector<Trial>& left, const std::vector<Trial>& right) {
  return std::ranges::equal(left, right, {}, &Trial::point, &Trial::point);
}

}  // namespace

TEST_CASE("every strategy takes each allowed point once, and then ends", "[tuning]") {
  Space space = cube(3, 4);
  space.rules.push_back({1, [](const Point& point) { return point[0] < point[1]; }});
  CHECK(try_points(GENERATE("exhaustive", "random", "model"), space, 100).size() == 24);
}

TEST_CASE("a vast space is searched, however few points its rules leave", "[tuning]") {
  Space space = cube(12, 10);
  for (std::size_t axis = 1; axis < 11; ++axis)
    space.rules.push_back({axis, [axis](const Point& at) { return at[axis] == at[axis - 1]; }});
  CHECK(try_points(GENERATE("exhaustive", "random", "model"), space, 20).size() == 20);
}

TEST_CASE("a search follows from its seed, also when it is resumed or looks ahead", "[tuning]") {
  const std::string name = GENERATE("random", "model");
  const Space space = cube(4, 9);
  const std::vector<Trial> whole = try_points(name, space, 22);
  const std::vector<Trial> begun(whole.begin(), whole.begin() + GENERATE(4, 15));
  CHECK(have_same_points(whole, try_points(name, space, 22, 1, begun, true)));
  CHECK_FALSE(have_same_points(begun, try_points(name, space, begun.size(), 2)));
}

TEST_CASE("the model finds the bottom of a bowl among a million points", "[tuning]") {
  double least = HUGE_VAL;
  for (const Trial& trial : try_points("model", cube(6, 10), 80, GENERATE(1, 2)))
    least = std::fmin(least, trial.cost);
  CHECK(least <= 2);  // 73 points are, so chance would find one once in 170 times.
}
