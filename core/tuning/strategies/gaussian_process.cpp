#include "tuning/strategies/gaussian_process.hpp"

#include <Eigen/Cholesky>

#include <bit>
#include <numbers>
#include <numeric>

namespace assay::host {

// One term of the distance: how far apart the places of two values are, but at most 1.
struct DistanceTerm {  // NOLINT(misc-use-internal-linkage): Parts holds it.
  std::size_t axis;
  std::vector<float> places;
  float prior = 0;  // Its likely weight, times the number of axes.
};

namespace {

using Eigen::ArrayXf;
using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;

constexpr float variance_of_mean = 1;

std::vector<DistanceTerm> terms_of(const Space& space) {
  std::vector<DistanceTerm> terms;
  for (std::size_t axis = 0; axis < space.axes.size(); ++axis) {
    const std::vector<Value>& values = space.axes[axis];
    if (values.size() < 2) continue;
    std::vector<std::uint32_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    const bool is_ordered = values.size() > 2 && !std::holds_alternative<std::string>(values[0]);
    terms.push_back({axis, {order.begin(), order.end()}, is_ordered ? 0.15F : 0.5F});
    if (!is_ordered) continue;

    std::ranges::sort(order, {},
                      [&](std::uint32_t index) -> const Value& { return values[index]; });
    std::vector<float> ranks(values.size());
    std::vector<float> powers(values.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
      ranks[order[rank]] = static_cast<float>(rank) / static_cast<float>(order.size() - 1);
      const auto* integer = std::get_if<std::int64_t>(&values[rank]);
      const bool is_power =
          integer != nullptr && std::has_single_bit(static_cast<std::uint64_t>(*integer));
      powers[rank] = is_power ? 1 : 0;
    }
    terms.push_back({axis, std::move(ranks), 0.5F});
    if (std::ranges::min(powers) < std::ranges::max(powers))
      terms.push_back({axis, std::move(powers), 0.5F});
  }
  return terms;
}

VectorXf vector_of(const std::vector<double>& scores) {
  return Eigen::Map<const Eigen::VectorXd>(scores.data(), std::ssize(scores)).cast<float>();
}

}  // namespace

struct GaussianProcess::Parts {
  explicit Parts(const Space& space)
      : terms(terms_of(space)), count(std::ssize(terms)), prior(count + 2) {
    // However many axes there are, two points at random start out about equally alike.
    for (Index term = 0; term < count; ++term)
      prior[term] = std::log(terms[term].prior / static_cast<float>(space.axes.size()));
    prior.tail(2) << 0, std::log(0.01F);
    logs = prior;
    drift = spread = ArrayXf::Zero(count + 2);
  }

  float signal() const { return std::exp(logs[count]); }
  float noise() const { return std::exp(logs[count + 1]) + 1e-3F * signal(); }

  // A row for each point, and a column for each term.
  MatrixXf places_of(const std::vector<Point>& points) const {
    MatrixXf places(std::ssize(points), count);
    for (Index term = 0; term < count; ++term)
      for (Index row = 0; row < places.rows(); ++row)
        places(row, term) = terms[term].places[points[row][terms[term].axis]];
    return places;
  }

  static auto distances(const MatrixXf& from, const MatrixXf& to, Index row, Index term) {
    return (from.col(term).array() - to(row, term)).abs().min(1.0F);
  }

  MatrixXf covariance(const MatrixXf& left, const MatrixXf& right) const {
    const ArrayXf weights = logs.exp();
    MatrixXf result(left.rows(), right.rows());
    ArrayXf sum(left.rows());
    for (Index column = 0; column < right.rows(); ++column) {
      sum.setConstant(logs[count]);
      for (Index term = 0; term < count; ++term)
        sum -= weights[term] * distances(left, right, column, term);
      result.col(column) = sum.max(-25.0F).exp();  // Less would lead to subnormals, which are slow.
    }
    return result;
  }

  void factorize(MatrixXf alike) {
    alike.diagonal().array() += noise();
    alike.array() += variance_of_mean;
    factor.compute(alike);
  }

  // Of the log posterior, by `logs`.
  ArrayXf gradient(const MatrixXf& places, const VectorXf& scores) {
    const MatrixXf alike = covariance(places, places);
    factorize(alike);
    const MatrixXf inverse = factor.solve(MatrixXf::Identity(alike.rows(), alike.cols()));
    const VectorXf solved = inverse.lazyProduct(scores);
    MatrixXf pull = solved * solved.transpose() - inverse;
    ArrayXf slopes = ArrayXf::Zero(count + 2);
    slopes[count + 1] = pull.trace() * std::exp(logs[count + 1]);
    pull.array() *= alike.array();
    slopes[count] = pull.sum();
    for (Index column = 0; column < pull.cols(); ++column)
      for (Index term = 0; term < count; ++term)
        slopes[term] -= (pull.col(column).array() * distances(places, places, column, term)).sum();
    slopes.head(count) *= logs.head(count).exp();
    return slopes / 2 - (logs - prior);
  }

  std::vector<DistanceTerm> terms;
  Index count;
  // The logarithms of the terms' weights, of the scores' variance, and of the noise's.
  ArrayXf prior;
  ArrayXf logs;
  ArrayXf drift;  // Adam's moments.
  ArrayXf spread;

  MatrixXf known;
  Eigen::LLT<MatrixXf> factor;
  MatrixXf whitened;  // The scores, over the factor.
  float least = 0;
};

GaussianProcess::GaussianProcess(const Space& space) : parts_(std::make_unique<Parts>(space)) {}
GaussianProcess::~GaussianProcess() = default;

void GaussianProcess::learn(const std::vector<Point>& points, const std::vector<double>& scores,
                            int steps) {
  Parts& own = *parts_;
  const MatrixXf places = own.places_of(points);
  for (int step = 0; step < steps; ++step) {
    const ArrayXf slopes = own.gradient(places, vector_of(scores));
    if (!slopes.allFinite()) return;
    own.drift = 0.7F * own.drift + 0.3F * slopes;
    own.spread = 0.95F * own.spread + 0.05F * slopes.square();
    own.logs += 0.1F * own.drift / (own.spread.sqrt() + 1e-3F);
  }
}

void GaussianProcess::condition(const std::vector<Point>& points,
                                const std::vector<double>& scores) {
  Parts& own = *parts_;
  own.known = own.places_of(points);
  own.factorize(own.covariance(own.known, own.known));
  own.whitened = MatrixXf::Zero(own.known.rows(), 1);
  own.whitened.topRows(std::ssize(scores)) = vector_of(scores);
  own.least = own.whitened.topRows(std::ssize(scores)).minCoeff();
  own.factor.matrixL().solveInPlace(own.whitened);
  own.whitened.bottomRows(std::ssize(points) - std::ssize(scores)).setZero();
}

std::vector<float> GaussianProcess::expected_improvement(const std::vector<Point>& points) const {
  const Parts& own = *parts_;
  MatrixXf reach = own.covariance(own.places_of(points), own.known).array() + variance_of_mean;
  own.factor.matrixU().solveInPlace<Eigen::OnTheRight>(reach);
  const VectorXf means = reach * own.whitened;
  const VectorXf explained = reach.rowwise().squaredNorm();
  std::vector<float> gains;
  for (Index row = 0; row < means.size(); ++row) {
    const double deviation =
        std::sqrt(std::max(own.signal() + variance_of_mean - explained[row], 1e-6F));
    const double lead = (own.least - means[row]) / deviation;
    const double chance = std::erfc(-lead / std::numbers::sqrt2) / 2;
    const double density = std::exp(-lead * lead / 2) / std::sqrt(2 * std::numbers::pi);
    const double gain = deviation * (lead * chance + density);
    gains.push_back(gain > 0 ? static_cast<float>(gain) : 0);
  }
  return gains;
}

}  // namespace assay::host
