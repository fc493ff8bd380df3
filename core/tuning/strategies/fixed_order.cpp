// The strategies that pay no attention to the results.
#include "tuning/strategies/strategy.hpp"

#include <deque>
#include <set>

namespace assay::host {
namespace {

class FixedOrder : public Strategy {
 public:
  explicit FixedOrder(PointTest is_open) : is_open_(std::move(is_open)) {}

  std::vector<Point> choose(std::size_t count, const std::vector<Trial>& /*trials*/,
                            const std::vector<Point>& /*running*/) final {
    std::erase_if(queue_, std::not_fn(is_open_));
    while (queue_.size() < count && !has_ended_) {
      const std::optional<Point> point = advance();
      has_ended_ = !point;
      if (point && is_open_(*point)) queue_.push_back(*point);
    }
    std::vector<Point> chosen(queue_.begin(), queue_.end());
    chosen.resize(std::min(count, chosen.size()));
    return chosen;
  }

 private:
  virtual std::optional<Point> advance() = 0;

  PointTest is_open_;
  std::deque<Point> queue_;
  bool has_ended_ = false;
};

class Exhaustive final : public FixedOrder {
 public:
  Exhaustive(const Space& space, PointTest is_open)
      : FixedOrder(std::move(is_open)), walk_(space) {}

 private:
  std::optional<Point> advance() override {
    std::uint64_t steps = UINT64_MAX;
    return walk_.next(steps);
  }

  Walk walk_;
};

class Shuffled final : public FixedOrder {
 public:
  Shuffled(const Space& space, PointTest is_open, std::uint64_t seed)
      : FixedOrder(std::move(is_open)), space_(space), random_(seed, 1) {}

 private:
  std::optional<Point> advance() override {
    return space_.draw(random_, [&](const Point& point) { return drawn_.insert(point).second; });
  }

  const Space& space_;
  Random random_;
  std::set<Point> drawn_;
};

}  // namespace

std::unique_ptr<Strategy> exhaustive_strategy(const Space& space, PointTest is_open) {
  return std::make_unique<Exhaustive>(space, std::move(is_open));
}

std::unique_ptr<Strategy> random_strategy(const Space& space, PointTest is_open,
                                          std::uint64_t seed) {
  return std::make_unique<Shuffled>(space, std::move(is_open), seed);
}

}  // namespace assay::host
