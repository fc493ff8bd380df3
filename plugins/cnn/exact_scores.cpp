#include "exact_scores.hpp"

#include <assay/failure.hpp>
#include <assay/support/simd.hpp>

#include <omp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <limits>
#include <numeric>
#include <span>

namespace cnn {
namespace {

// Patches are worked on side by side, for SIMD.
constexpr int lanes = 16;
using Lanes = std::array<double, lanes>;

template <class Real>
constexpr double rounding = std::numeric_limits<Real>::epsilon() / 2;

// A sum is high + low. For double, `low` collects every rounding error of `high`. Products of
// floats are exact in double, which is enough for them.
template <class Real>
void add_product(double& high, double& low, double factor, double other) {
  const double product = factor * other;
  const double sum = high + product;
  if constexpr (std::is_same_v<Real, double>) {
    const double taken = sum - high;
    low += (high - (sum - taken)) + std::fma(factor, other, -taken);
  }
  high = sum;
}

struct alignas(64) Sums {
  Lanes high{};
  Lanes low{};
  Lanes magnitude{};  // Of the products of a pixel, a tap and a weight.
  Lanes terms{};      // The magnitudes of the products of an activation and a weight.
};

// One thread's evaluation, an image at a time.
template <class Real>
class Evaluation {
 public:
  explicit Evaluation(const Network<Real>& network) : network_(network), shape_(network.shape) {}

  void evaluate(const Real* image) {
    std::ranges::fill(outputs_, Sums{});
    int patch = 0;
    for (; patch + lanes <= shape_.patches(); patch += lanes) add_patches<lanes>(image, patch);
    for (; patch < shape_.patches(); ++patch) add_patches<1>(image, patch);
  }

  // A bound that held for every order of adding n terms would be n roundings of their magnitudes,
  // which in float32 hides real faults. This one allows for the rounding within each patch, and for
  // any order whose chains are under sqrt(n) long or whose errors do not all lean one way.
  typename ExactScores<Real>::Score score_of(int output) const {
    const Sums& sums = outputs_[output];
    const auto total = [](const auto& parts) {
      return std::reduce(parts.begin(), parts.end(), 0.0);
    };
    const double magnitude = total(sums.magnitude);
    return {std::accumulate(sums.high.begin(), sums.high.end(), 0.0L) + total(sums.low), magnitude,
            rounding<Real> * (shape_.taps() + 1) * magnitude +
                rounding<Real> * std::sqrt(shape_.activations()) * total(sums.terms)};
  }

 private:
  template <int Count>
  void add_patches(const Real* image, int first) {
    gather<Count>(image, first);
    for (int filter = 0; filter < shape_.filters; ++filter) {
      add_filter<Count>(network_.filters + std::size_t{1} * filter * shape_.taps(),
                        network_.weights + filter * shape_.patches() + first);
    }
  }

  template <int Count>
  void gather(const Real* image, int first) {
    std::array<int, Count> corners{};
    for (int lane = 0; lane < Count; ++lane) corners[lane] = shape_.corner_of(first + lane);
    double* to = by_tap_.data();
    for (int row = 0; row < shape_.filter_side; ++row) {
      for (int column = 0; column < shape_.filter_side; ++column) {
        for (const int corner : corners) *to++ = image[corner + row * shape_.input_side + column];
      }
    }
  }

  template <int Count>
  void add_filter(const Real* taps, const Real* weights) {
    Lanes high{};
    Lanes low{};
    Lanes magnitude{};
    const double* pixels = by_tap_.data();
    for (int tap = 0; tap < shape_.taps(); ++tap, pixels += Count) {
      const double factor = taps[tap];
#pragma omp simd
      for (int lane = 0; lane < Count; ++lane) {
        add_product<Real>(high[lane], low[lane], factor, pixels[lane]);
        magnitude[lane] += std::abs(factor * pixels[lane]);
      }
    }
#pragma omp simd
    for (int lane = 0; lane < Count; ++lane) {
      const double passes =
          0.5 + std::copysign(0.5, high[lane] + low[lane]);  // ReLU, with no branch.
      high[lane] *= passes;
      low[lane] *= passes;
    }
    for (Sums& output : outputs_) {
#pragma omp simd
      for (int lane = 0; lane < Count; ++lane) {
        const double weight = weights[lane];
        add_product<Real>(output.high[lane], output.low[lane], high[lane], weight);
        if constexpr (std::is_same_v<Real, double>)
          output.low[lane] = std::fma(low[lane], weight, output.low[lane]);
        output.terms[lane] += std::abs(high[lane] * weight);
        output.magnitude[lane] =
            std::fma(magnitude[lane], std::abs(weight), output.magnitude[lane]);
      }
      weights += shape_.activations();
    }
  }

  Network<Real> network_;
  Shape shape_;
  std::vector<double> by_tap_ =
      std::vector<double>(std::size_t{1} * shape_.taps() * (shape_.patches() < lanes ? 1 : lanes));
  std::vector<Sums> outputs_ = std::vector<Sums>(shape_.outputs);
};

// What each score may lose by underflow.
template <class Real>
std::vector<double> underflows_of(const Network<Real>& network) {
  const std::size_t activations = network.shape.activations();
  std::vector<double> losses(network.shape.outputs);
  for (std::size_t output = 0; output < losses.size(); ++output) {
    for (const Real weight : std::span(network.weights + output * activations, activations)) {
      losses[output] += 1 + std::abs(double{weight});
    }
    losses[output] *= std::numeric_limits<Real>::min();
  }
  return losses;
}

// What each score may lose by adding its terms in order: a rounding of each partial sum.
template <class Real>
std::vector<double> losses_in_order(const Network<Real>& network, const Real* image) {
  const Shape& shape = network.shape;
  std::vector<double> sums(shape.outputs);
  std::vector<double> losses(shape.outputs);
  for (int index = 0; index < shape.activations(); ++index) {
    const double activation =
        relu(convolve(network, image, index / shape.patches(), index % shape.patches()));
    for (std::size_t output = 0; output < sums.size(); ++output) {
      sums[output] += activation * network.weights[output * shape.activations() + index];
      losses[output] += rounding<Real> * std::abs(sums[output]);
    }
  }
  return losses;
}

}  // namespace

template <class Real>
ExactScores<Real>::ExactScores(const Network<Real>& network, const Batch<Real>& batch,
                               std::size_t first_image)
    : network_(network),
      images_(batch.images),
      outputs_(network.shape.outputs),
      first_image_(first_image),
      scores_(batch.size * outputs_) {
  const std::vector<double> underflows = underflows_of(network);
  const auto threads = std::clamp<std::size_t>(batch.size, 1, omp_get_max_threads());
  std::vector evaluations(threads, Evaluation(network));
#pragma omp parallel for num_threads(threads) schedule(guided)
  for (std::size_t image = 0; image < batch.size; ++image) {
    Evaluation<Real>& evaluation = evaluations[omp_get_thread_num()];
    const auto evaluate = [&] { evaluation.evaluate(images_ + image * network.shape.pixels()); };
    assay::has_64_byte_simd() ? assay::with_simd<64>(evaluate) : assay::with_simd(evaluate);
    for (int output = 0; output < network.shape.outputs; ++output) {
      Score& score = scores_[image * outputs_ + output];
      score = evaluation.score_of(output);
      score.tolerance += underflows[output];
    }
  }
  for (std::size_t index = 0; index < scores_.size(); ++index) {
    if (scores_[index].magnitude <= std::numeric_limits<Real>::max()) continue;
    throw assay::Error("the sums for image ", first_image + index / outputs_ + 1,
                       " are too large for float", 8 * sizeof(Real));
  }
}

template <class Real>
void ExactScores<Real>::check(const Real* scores) const {
  for (std::size_t image = 0; image < scores_.size() / outputs_; ++image) {
    std::vector<double> in_order;  // Slow to find, and seldom needed.
    for (std::size_t output = 0; output < outputs_; ++output) {
      const Real score = scores[image * outputs_ + output];
      const Score& exact = scores_[image * outputs_ + output];
      const long double error = std::abs(score - exact.value);
      if (error <= exact.tolerance) continue;
      if (in_order.empty())
        in_order = losses_in_order(network_, images_ + image * network_.shape.pixels());
      if (error <= exact.tolerance + in_order[output]) continue;
      throw assay::Wrong(std::setprecision(17), "score ", output + 1, " of image ",
                         first_image_ + image + 1, " is ", score, ", not ", exact.value);
    }
  }
}

template class ExactScores<float>;
template class ExactScores<double>;

}  // namespace cnn
