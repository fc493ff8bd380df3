// Bayesian optimisation: takes the point from which a Gaussian process expects the most.
#include "tuning/strategies/gaussian_process.hpp"
#include "tuning/strategies/strategy.hpp"

#include <boost/math/special_functions/erf.hpp>

#include <numbers>
#include <numeric>
#include <set>
#include <span>

namespace assay::host {
namespace {

constexpr std::size_t first_random = 10;
constexpr std::size_t most_modelled = 200;  // The work grows with the cube of this.

// What the model is given: the best trials first.
struct Evidence {
  std::vector<Point> points;
  std::vector<double> scores;
};

// The scores are the normal quantiles of the costs' ranks, so that neither a metric's scale nor a
// few very slow points matter. Failures come last.
Evidence evidence_of(std::span<const Trial> trials) {
  const auto cost_of = [](const Trial* one) {
    return std::isnan(one->cost) ? HUGE_VAL : one->cost;
  };
  std::vector<const Trial*> ranked;
  for (const Trial& trial : trials) ranked.push_back(&trial);
  std::ranges::stable_sort(ranked, {}, cost_of);
  if (ranked.size() > most_modelled) {  // The best, and the latest of the others.
    std::sort(ranked.begin() + most_modelled / 2, ranked.end(), std::greater());
    ranked.resize(most_modelled);
    std::ranges::stable_sort(ranked, {}, cost_of);
  }
  Evidence evidence;
  for (const Trial* trial : ranked) {
    const auto ties = std::ranges::equal_range(ranked, cost_of(trial), {}, cost_of);
    const auto middle =
        static_cast<double>(ties.begin() - ranked.begin()) + 0.5 * static_cast<double>(ties.size());
    const double share = middle / static_cast<double>(ranked.size());
    evidence.points.push_back(trial->point);
    evidence.scores.push_back(std::numbers::sqrt2 * boost::math::erf_inv(2 * share - 1));
  }
  return evidence;
}

class Model final : public Strategy {
 public:
  Model(const Space& space, PointTest is_open, std::uint64_t seed)
      : space_(space),
        is_open_(std::move(is_open)),
        seed_(seed),
        at_random_(random_strategy(space, is_open_, seed)),
        process_(space) {}

  std::vector<Point> choose(std::size_t count, const std::vector<Trial>& trials,
                            const std::vector<Point>& running) override {
    const auto is_success = [](const Trial& trial) { return !std::isnan(trial.cost); };
    if (trials.size() + running.size() < first_random || std::ranges::none_of(trials, is_success))
      return at_random_->choose(count, trials, running);
    if (const std::pair now(trials.size(), running); now != ranked_for_) {
      rank(trials, running);
      ranked_for_ = now;
    }
    std::vector<Point> chosen = best_open(count);
    return chosen.empty() ? at_random_->choose(count, trials, running) : chosen;
  }

 private:
  void rank(const std::vector<Trial>& trials, const std::vector<Point>& running) {
    learn(trials);
    Evidence evidence = evidence_of(trials);
    std::vector<Point> known = evidence.points;
    known.insert(known.end(), running.begin(), running.end());
    process_.condition(known, evidence.scores);
    ranking_.clear();
    considered_ = {known.begin(), known.end()};

    // The random ones stay for a while, so that what is compiled ahead is likely to be taken.
    Random random(seed_, 2 + trials.size() / 8);
    add_random(random);
    for (std::size_t place = 0; place < std::min<std::size_t>(3, trials.size()); ++place)
      add_near(evidence.points[place], random, 100);
    appraise();
    for (const Point& point : best_open(3)) add_near(point, random, 0);
    appraise();
  }

  // A few steps for each trial, so that no one choice takes long.
  void learn(std::span<const Trial> trials) {
    while (learned_ < trials.size()) {
      ++learned_;
      if (learned_ < first_random || (learned_ > most_modelled && learned_ % 16 != 0)) continue;
      const Evidence evidence = evidence_of(trials.first(learned_));
      process_.learn(evidence.points, evidence.scores, learned_ < 60 ? 8 : learned_ < 120 ? 3 : 1);
    }
  }

  void add(const Point& point) {
    if (space_.allows(point) && considered_.insert(point).second) added_.push_back(point);
  }

  void add_random(Random& random) {
    constexpr std::size_t wanted = 500;
    for (int attempt = 0; attempt < 8000 && added_.size() < wanted; ++attempt)
      add(space_.any_point(random));
    // Where the rules leave few points, guessing finds none.
    for (int attempt = 0; attempt < 100 && added_.size() < wanted; ++attempt) {
      std::uint64_t steps = 300;
      if (const auto point = Walk(space_, &random).next(steps)) add(*point);
    }
  }

  // The points that differ on one axis, and some that differ on two or three.
  void add_near(const Point& centre, Random& random, std::size_t further) {
    const std::size_t axes = centre.size();
    const auto most_values = static_cast<std::uint32_t>(std::max<std::size_t>(160 / axes, 2));
    const auto other_value = [&](std::size_t axis) {
      const auto values = static_cast<std::uint32_t>(space_.axes[axis].size());
      if (values <= most_values) return random.below(values);
      // Short steps are as likely as long ones.
      const auto step = static_cast<std::uint32_t>(std::pow(values, random.uniform()));
      return (centre[axis] + (random.below(2) == 0 ? step : values - step)) % values;
    };
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const std::size_t values = space_.axes[axis].size();
      Point point = centre;
      for (std::uint32_t value = 0; value < std::min<std::size_t>(values, most_values); ++value) {
        point[axis] = values <= most_values ? value : other_value(axis);
        add(point);
      }
    }
    const std::size_t wanted = added_.size() + further;
    for (std::size_t attempt = 0; attempt < 10 * further && added_.size() < wanted; ++attempt) {
      Point point = centre;
      for (std::uint32_t changes = 2 + random.below(2); changes > 0; --changes) {
        const std::size_t axis = random.below(axes);
        point[axis] = other_value(axis);
      }
      add(point);
    }
  }

  void appraise() {
    if (added_.empty()) return;
    const std::vector<float> gains = process_.expected_improvement(added_);
    for (std::size_t index = 0; index < gains.size(); ++index)
      ranking_.emplace_back(gains[index], std::move(added_[index]));
    added_.clear();
    std::ranges::stable_sort(ranking_, std::greater(), &std::pair<float, Point>::first);
  }

  std::vector<Point> best_open(std::size_t count) const {
    std::vector<Point> points;
    for (const auto& [gain, point] : ranking_)
      if (points.size() < count && is_open_(point)) points.push_back(point);
    return points;
  }

  const Space& space_;
  PointTest is_open_;
  std::uint64_t seed_;
  std::unique_ptr<Strategy> at_random_;
  GaussianProcess process_;
  std::size_t learned_ = 0;  // From so many trials.

  std::pair<std::size_t, std::vector<Point>> ranked_for_;
  std::set<Point> considered_;
  std::vector<Point> added_;  // Those of them that are not yet in the ranking.
  std::vector<std::pair<float, Point>> ranking_;
};

}  // namespace

std::unique_ptr<Strategy> model_strategy(const Space& space, PointTest is_open,
                                         std::uint64_t seed) {
  return std::make_unique<Model>(space, std::move(is_open), seed);
}

}  // namespace assay::host
