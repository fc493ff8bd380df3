// The configurations that a search chooses among. They are never listed.
#pragma once

#include "common/value.hpp"

#include <assay/support/random.hpp>

#include <functional>
#include <stop_token>

namespace assay::host {

// For each axis, the index of one of its values.
using Point = std::vector<std::uint32_t>;
using PointTest = std::function<bool(const Point&)>;

struct Space {
  struct Rule {
    std::size_t last_axis = 0;  // It looks at no later one.
    PointTest holds;
  };

  std::vector<std::vector<Value>> axes;
  std::vector<Rule> rules;
  std::stop_token stop = {};  // A long walk throws Stopped.

  double size() const;  // Whatever the rules say.
  bool allows(const Point& point) const;
  Point any_point(Random& random) const;  // Likewise.
  // A point that is allowed and wanted, at random. None if there is none, or it is too rare to find
  // within seconds.
  std::optional<Point> draw(Random& random, const PointTest& is_wanted) const;
};

// Visits each allowed point once, depth first, and leaves a branch as soon as it breaks a rule.
class Walk {
 public:
  // With `random`, each branch starts at any of its values. Without, the last axis changes fastest.
  explicit Walk(const Space& space, Random* random = nullptr);

  // None at the end, or when it has used up its `steps`.
  std::optional<Point> next(std::uint64_t& steps);

 private:
  const Space& space_;
  Random* random_;
  Point point_;
  Point tried_;  // How many values, on each axis down to `depth_`.
  std::size_t depth_ = 0;
};

}  // namespace assay::host
