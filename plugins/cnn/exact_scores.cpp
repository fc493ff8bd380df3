#include "exact_scores.hpp"

#include <assay/failure.hpp>

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>
#include <span>

namespace cnn {
namespace {

struct Activation {
  long double value;
  double magnitude;
};

template <class Real>
void activate(const Network<Real>& network, const Real* image, Activation* activations) {
  const Shape& shape = network.shape;
  const int side = shape.filter_side;
  for (std::size_t filter = 0; filter < std::size_t{1} * shape.filters; ++filter) {
    const Real* taps = network.filters + filter * side * side;
    for (int top = 0; top + side <= shape.input_side; top += side) {
      for (int left = 0; left + side <= shape.input_side; left += side) {
        Activation sum{};
        for (int row = 0; row < side; ++row) {
          const Real* pixels = image + (top + row) * shape.input_side + left;
          for (int column = 0; column < side; ++column) {
            sum.value += static_cast<long double>(pixels[column]) * taps[row * side + column];
            sum.magnitude += std::abs(double{pixels[column]} * taps[row * side + column]);
          }
        }
        *activations++ = {std::max(sum.value, 0.0L), sum.magnitude};
      }
    }
  }
}

// A bound that held for every order of adding n terms would be n roundings of their magnitudes,
// which in float32 hides real faults. This one allows for the rounding within each patch, for
// adding in order (by the partial sums), and for any order whose chains are under sqrt(n) long or
// whose errors do not all lean one way.
template <class Real>
typename ExactScores<Real>::Score weigh(std::span<const Activation> activations,
                                        const Real* weights, int taps) {
  using Limits = std::numeric_limits<Real>;
  constexpr double rounding = Limits::epsilon() / 2;
  long double sum = 0;
  double magnitude = 0;
  double terms = 0;
  double partial_sums = 0;
  double underflows = 0;
  for (const Activation& activation : activations) {
    const double weight = *weights++;
    const long double term = activation.value * weight;
    sum += term;
    magnitude += activation.magnitude * std::abs(weight);
    terms += std::abs(static_cast<double>(term));
    partial_sums += rounding * std::abs(static_cast<double>(sum));
    underflows += 1 + std::abs(weight);
  }
  return {sum, magnitude,
          rounding * (taps + 1) * magnitude + partial_sums +
              rounding * std::sqrt(activations.size()) * terms + underflows * Limits::min()};
}

}  // namespace

template <class Real>
ExactScores<Real>::ExactScores(const Network<Real>& network, const Batch<Real>& batch,
                               std::size_t first_image)
    : outputs_(network.shape.outputs), first_image_(first_image), scores_(batch.size * outputs_) {
  const Shape& shape = network.shape;
  const std::size_t count = shape.activations();
  const auto threads = std::clamp<std::size_t>(batch.size, 1, omp_get_max_threads());
  std::vector<Activation> all(threads * count);
#pragma omp parallel for num_threads(threads) schedule(guided)
  for (std::size_t image = 0; image < batch.size; ++image) {
    const std::span activations = std::span(all).subspan(omp_get_thread_num() * count, count);
    activate(network, batch.images + image * shape.pixels(), activations.data());
    for (std::size_t output = 0; output < outputs_; ++output) {
      scores_[image * outputs_ + output] =
          weigh(activations, network.weights + output * count, shape.taps());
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
