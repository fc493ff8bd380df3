#include "tuning/strategies/space.hpp"

#include "common/errors.hpp"

namespace assay::host {

double Space::size() const {
  double product = 1;
  for (const auto& axis : axes) product *= static_cast<double>(axis.size());
  return product;
}

bool Space::allows(const Point& point) const {
  return std::ranges::all_of(rules, [&](const Rule& rule) { return rule.holds(point); });
}

Point Space::any_point(Random& random) const {
  Point point(axes.size());
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
    point[axis] = random.below(axes[axis].size());
  return point;
}

std::optional<Point> Space::draw(Random& random, const PointTest& is_wanted) const {
  // Only this treats all points alike.
  for (int attempt = 0; attempt < 2000; ++attempt)
    if (Point point = any_point(random); allows(point) && is_wanted(point)) return point;
  // One walk may lose itself in a barren branch, so there are many, of growing length.
  constexpr std::uint64_t longest = 1 << 24;
  for (std::uint64_t length = 1 << 10; length <= longest; length += length / 2) {
    Walk walk(*this, &random);
    std::uint64_t steps = length;
    while (std::optional<Point> point = walk.next(steps))
      if (is_wanted(*point)) return point;
    if (steps > 0) break;
  }
  return {};
}

Walk::Walk(const Space& space, Random* random)
    : space_(space), random_(random), point_(space.axes.size()), tried_(point_.size()) {}

std::optional<Point> Walk::next(std::uint64_t& steps) {
  for (; steps > 0; --steps) {
    if (space_.stop.stop_requested()) throw Stopped();
    const auto count = static_cast<std::uint32_t>(space_.axes[depth_].size());
    if (tried_[depth_] == count) {
      if (depth_ == 0) break;
      tried_[depth_--] = 0;
      continue;
    }
    if (tried_[depth_]++ > 0)
      point_[depth_] = (point_[depth_] + 1) % count;
    else
      point_[depth_] = random_ != nullptr ? random_->below(count) : 0;
    const auto is_broken = [&](const Space::Rule& rule) {
      return rule.last_axis == depth_ && !rule.holds(point_);
    };
    if (std::ranges::any_of(space_.rules, is_broken)) continue;
    if (depth_ + 1 == point_.size()) return point_;
    ++depth_;
  }
  return {};
}

}  // namespace assay::host
