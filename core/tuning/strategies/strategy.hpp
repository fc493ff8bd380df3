// The ways to choose the next configuration. A choice follows from the seed and from what has been
// tried, so a search that is given its earlier results goes on as it would have.
#pragma once

#include "tuning/strategies/space.hpp"

#include <memory>

namespace assay::host {

struct Trial {
  Point point;
  double cost = 0;  // Less is better. NaN if it failed.
};

class Strategy {
 public:
  virtual ~Strategy() = default;

  // Up to `count` open points, in the order in which they are likely to be taken. `trials` only
  // ever grows. `running` have been taken, and have no result yet.
  virtual std::vector<Point> choose(std::size_t count, const std::vector<Trial>& trials,
                                    const std::vector<Point>& running) = 0;
};

// Each refers to its space. A point is open until it is taken, unless the plugin refuses it.
std::unique_ptr<Strategy> exhaustive_strategy(const Space& space, PointTest is_open);
std::unique_ptr<Strategy> random_strategy(const Space& space, PointTest is_open,
                                          std::uint64_t seed);
std::unique_ptr<Strategy> model_strategy(const Space& space, PointTest is_open, std::uint64_t seed);

}  // namespace assay::host
