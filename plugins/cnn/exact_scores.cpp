#include "exact_scores.hpp"

#include <assay/failure.hpp>
#include <assay/support/simd.hpp>

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>

namespace cnn {
namespace {

// Sums side by side, for SIMD. Each is high + low, where for double `low` collects every rounding
// error of `high`. Products of floats are exact in double, which is enough for them.
template <class Real>
struct Sums {
  explicit Sums(std::size_t count) : high(count), low(count), magnitude(count) {}

  void clear() {
    for (auto* part : {&high, &low, &magnitude}) std::ranges::fill(*part, 0);
  }

  // Returns the product.
  static double add_product(double& high, double& low, double factor, double other) {
    const double product = factor * other;
    const double sum = high + product;
    if constexpr (std::is_same_v<Real, double>) {
      const double taken = sum - high;
      low += ((high - (sum - taken)) + (product - taken)) + std::fma(factor, other, -product);
    }
    high = sum;
    return product;
  }

  std::vector<double> high;
  std::vector<double> low;
  std::vector<double> magnitude;
};

// The weights with the outputs side by side, in whole vectors.
struct DenseLayer {
  template <class Real>
  explicit DenseLayer(const Network<Real>& network)
      : width(network.shape.outputs < 4 ? network.shape.outputs : (network.shape.outputs + 3) / 4 * 4),
        weights(width * network.shape.activations()),
        underflows(width) {
    const std::size_t activations = network.shape.activations();
    for (std::size_t index = 0; index < activations * network.shape.outputs; ++index) {
      weights[index % activations * width + index / activations] = network.weights[index];
      underflows[index / activations] += 1 + std::abs(double{network.weights[index]});
    }
  }

  std::size_t width;
  std::vector<double> weights;
  std::vector<double> underflows;  // How many of Real's least numbers each score may lose.
};

// One thread's evaluation, an image at a time.
template <class Real>
class Evaluation {
 public:
  using Score = typename ExactScores<Real>::Score;

  Evaluation(const Network<Real>& network, const DenseLayer& dense)
      : network_(network), shape_(network.shape), dense_(dense) {}

  void evaluate(const Real* image, Score* scores) {
    gather_patches(image);
    outputs_.clear();
    for (auto* part : {&terms_, &partial_sums_}) std::ranges::fill(*part, 0);
    for (std::size_t filter = 0; filter < std::size_t{1} * shape_.filters; ++filter) {
      convolve_patches(network_.filters + filter * shape_.taps());
      for (std::size_t patch = 0; patch < patches_; ++patch) {
        weigh(patch, &dense_.weights[(filter * patches_ + patch) * dense_.width]);
      }
    }
    for (int output = 0; output < shape_.outputs; ++output) scores[output] = score_of(output);
  }

 private:
  static constexpr double rounding = std::numeric_limits<Real>::epsilon() / 2;

  void gather_patches(const Real* image) {
    const int side = shape_.filter_side;
    double* to = by_tap_.data();
    for (int tap = 0; tap < shape_.taps(); ++tap) {
      const Real* first = image + tap / side * shape_.input_side + tap % side;
      for (int top = 0; top + side <= shape_.input_side; top += side) {
        for (int left = 0; left + side <= shape_.input_side; left += side) {
          *to++ = first[top * shape_.input_side + left];
        }
      }
    }
  }

  void convolve_patches(const Real* taps) {
    activations_.clear();
    double* high = activations_.high.data();
    double* low = activations_.low.data();
    double* magnitude = activations_.magnitude.data();
    const std::size_t patches = patches_;
    for (int tap = 0; tap < shape_.taps(); ++tap) {
      const double* pixels = &by_tap_[tap * patches];
      const double factor = taps[tap];
#pragma omp simd
      for (std::size_t patch = 0; patch < patches; ++patch) {
        magnitude[patch] +=
            std::abs(Sums<Real>::add_product(high[patch], low[patch], factor, pixels[patch]));
      }
    }
  }

  void weigh(std::size_t patch, const double* weights) {
    const double passes = activations_.high[patch] + activations_.low[patch] > 0 ? 1 : 0;
    const double value = passes * activations_.high[patch];
    const double rest = passes * activations_.low[patch];
    const double size = activations_.magnitude[patch];
    double* high = outputs_.high.data();
    double* low = outputs_.low.data();
    double* magnitude = outputs_.magnitude.data();
    double* terms = terms_.data();
    double* partial_sums = partial_sums_.data();
    const std::size_t width = dense_.width;
#pragma omp simd
    for (std::size_t output = 0; output < width; ++output) {
      const double weight = weights[output];
      terms[output] += std::abs(Sums<Real>::add_product(high[output], low[output], value, weight));
      low[output] += rest * weight;
      magnitude[output] += size * std::abs(weight);
      partial_sums[output] += rounding * std::abs(high[output]);
    }
  }

  // A bound that held for every order of adding n terms would be n roundings of their magnitudes,
  // which in float32 hides real faults. This one allows for the rounding within each patch, for
  // adding in order (by the partial sums), and for any order whose chains are under sqrt(n) long or
  // whose errors do not all lean one way.
  Score score_of(int output) const {
    const double magnitude = outputs_.magnitude[output];
    return {static_cast<long double>(outputs_.high[output]) + outputs_.low[output], magnitude,
            rounding * (shape_.taps() + 1) * magnitude + partial_sums_[output] +
                rounding * std::sqrt(shape_.activations()) * terms_[output] +
                dense_.underflows[output] * std::numeric_limits<Real>::min()};
  }

  const Network<Real>& network_;
  const Shape& shape_;
  const DenseLayer& dense_;
  std::size_t patches_ = shape_.patches();
  std::vector<double> by_tap_ = std::vector<double>(patches_ * shape_.taps());
  Sums<Real> activations_{patches_};
  Sums<Real> outputs_{dense_.width};
  std::vector<double> terms_ = std::vector<double>(dense_.width);
  std::vector<double> partial_sums_ = std::vector<double>(dense_.width);
};

}  // namespace

template <class Real>
ExactScores<Real>::ExactScores(const Network<Real>& network, const Batch<Real>& batch,
                               std::size_t first_image)
    : outputs_(network.shape.outputs), first_image_(first_image), scores_(batch.size * outputs_) {
  const DenseLayer dense(network);
  const auto threads = std::clamp<std::size_t>(batch.size, 1, omp_get_max_threads());
  std::vector evaluations(threads, Evaluation(network, dense));
#pragma omp parallel for num_threads(threads) schedule(guided)
  for (std::size_t image = 0; image < batch.size; ++image) {
    assay::with_simd([&] {
      evaluations[omp_get_thread_num()].evaluate(batch.images + image * network.shape.pixels(),
                                                 &scores_[image * outputs_]);
    });
  }
  for (std::size_t index = 0; index < scores_.size(); ++index) {
    if (scores_[index].magnitude <= std::numeric_limits<Real>::max()) continue;
    throw assay::Error("the sums for image ", first_image + index / outputs_ + 1,
                       " are too large for float", 8 * sizeof(Real));
  }
}

template <class Real>
void ExactScores<Real>::check(const Real* scores) const {
  for (std::size_t index = 0; index < scores_.size(); ++index) {
    const Score& exact = scores_[index];
    if (std::abs(scores[index] - exact.value) <= exact.tolerance) continue;
    throw assay::Wrong(std::setprecision(17), "score ", index % outputs_ + 1, " of image ",
                       first_image_ + index / outputs_ + 1, " is ", scores[index], ", not ",
                       exact.value);
  }
}

template class ExactScores<float>;
template class ExactScores<double>;

}  // namespace cnn
