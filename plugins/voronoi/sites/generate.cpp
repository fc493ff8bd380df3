// Only arithmetic and square roots are used: sin, cos and log differ between C libraries.
#include "sites/generate.hpp"

#include <assay/support/random.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace voronoi {
namespace {

using assay::Random;

// In the unit square.
struct Position {
  double x;
  double y;
};

struct Cluster {
  Position centre;
  double spread;
};
using Clusters = std::array<Cluster, 32>;

// Close to a standard normal, but within 4.9 of zero.
double bell(Random& random) {
  double sum = -4;
  for (int term = 0; term < 8; ++term) sum += random.uniform();
  return sum * std::sqrt(1.5);
}

Position uniform(Random& random, const Clusters&) {
  return {random.uniform(), random.uniform()};
}

Position clustered(Random& random, const Clusters& clusters) {
  const Cluster& cluster = clusters[random.below(clusters.size())];
  for (;;) {
    const Position at{cluster.centre.x + cluster.spread * bell(random),
                      cluster.centre.y + cluster.spread * bell(random)};
    if (at.x >= 0 && at.x < 1 && at.y >= 0 && at.y < 1) return at;
  }
}

Position line(Random& random, const Clusters&) {
  const double along = random.uniform();
  return {along, along};
}

Position ring(Random& random, const Clusters&) {
  for (;;) {
    const Position at{2 * random.uniform() - 1, 2 * random.uniform() - 1};
    const double length = std::sqrt(at.x * at.x + at.y * at.y);
    if (length > 0.01 && length <= 1) return {0.5 + 0.4 * at.x / length, 0.5 + 0.4 * at.y / length};
  }
}

Position corner(Random& random, const Clusters&) {
  return {random.uniform() / 16, random.uniform() / 16};
}

struct Distribution {
  const char* name;
  Position (*draw)(Random&, const Clusters&);
};

constexpr std::array<Distribution, 5> distributions{{{"uniform", uniform},
                                                     {"clustered", clustered},
                                                     {"line", line},
                                                     {"ring", ring},
                                                     {"corner", corner}}};

}  // namespace

std::vector<std::string> distribution_names() {
  std::vector<std::string> names;
  names.reserve(distributions.size());
  for (const Distribution& distribution : distributions) names.emplace_back(distribution.name);
  return names;
}

void generate_sites(const std::string& distribution, Size size, std::uint64_t seed,
                    std::span<Point> sites) {
  const auto* chosen =
      std::find_if(distributions.begin(), distributions.end(),
                   [&](const Distribution& known) { return known.name == distribution; });
  if (chosen == distributions.end()) throw std::invalid_argument("no distribution " + distribution);
  Random random(seed);
  Clusters clusters{};
  for (Cluster& cluster : clusters) {
    cluster = {{random.uniform(), random.uniform()}, 0.01 + 0.03 * random.uniform()};
  }
  for (Point& site : sites) {
    const Position at = chosen->draw(random, clusters);
    site = {static_cast<std::int32_t>(at.x * size.width),
            static_cast<std::int32_t>(at.y * size.height)};
  }
}

}  // namespace voronoi
