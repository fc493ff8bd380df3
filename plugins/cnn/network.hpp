// The network: a convolution over patches that do not overlap, ReLU, and a dense layer.
#pragma once

#include <assay/support/host_device.hpp>

#include <cstddef>
#include <cstdint>

namespace cnn {

ASSAY_HOST_DEVICE constexpr int divide_up(int count, int by) {
  return (count + by - 1) / by;
}

ASSAY_HOST_DEVICE constexpr int round_up(int count, int multiple) {
  return divide_up(count, multiple) * multiple;
}

// Pixels to the right of the last whole patch, and below it, are not used.
struct Shape {
  int input_side = 100;
  int filter_side = 5;
  int filters = 10;
  int outputs = 10;

  bool operator==(const Shape&) const = default;

  ASSAY_HOST_DEVICE constexpr int pixels() const { return input_side * input_side; }
  ASSAY_HOST_DEVICE constexpr int taps() const { return filter_side * filter_side; }
  ASSAY_HOST_DEVICE constexpr int patches_across() const { return input_side / filter_side; }
  ASSAY_HOST_DEVICE constexpr int patches() const { return patches_across() * patches_across(); }
  // Activation f * patches() + p is that of filter f on patch p.
  ASSAY_HOST_DEVICE constexpr int activations() const { return filters * patches(); }
  // The patch's top left pixel.
  ASSAY_HOST_DEVICE constexpr int corner_of(int patch) const {
    return (patch / patches_across() * input_side + patch % patches_across()) * filter_side;
  }
};

constexpr Shape lab_shape{};
constexpr int largest_side = 1 << 14;
constexpr std::int64_t most_activations = 1 << 30;

template <class Real>
struct Network {
  Shape shape;
  const Real* filters;  // filters x taps
  const Real* weights;  // outputs x activations
};

template <class Real>
struct Batch {
  const Real* images;
  Real* scores;
  std::size_t size;

  Batch part(const Shape& shape, std::size_t first, std::size_t count) const {
    return {images + first * shape.pixels(), scores + first * shape.outputs, count};
  }
};

// One activation before ReLU.
template <class Real>
ASSAY_HOST_DEVICE Real convolve(const Network<Real>& network, const Real* image, int filter,
                                int patch) {
  const Shape& shape = network.shape;
  const Real* taps = network.filters + std::size_t{1} * filter * shape.taps();
  const Real* pixels = image + shape.corner_of(patch);
  Real sum = 0;
  for (int row = 0; row < shape.filter_side; ++row) {
    for (int column = 0; column < shape.filter_side; ++column) {
      sum += pixels[row * shape.input_side + column] * *taps++;
    }
  }
  return sum;
}

template <class Real>
ASSAY_HOST_DEVICE Real relu(Real value) {
  return value < 0 ? 0 : value;
}

}  // namespace cnn
