// The whole network for any shape. A block takes a few images, and their activations a tile at a
// time through shared memory. Each weight that it reads serves all those images.
#pragma once

#include "network.hpp"

namespace cnn {

constexpr int any_shape_threads = 256;
constexpr int any_shape_images = 4;

template <class Real>
__global__ void __launch_bounds__(any_shape_threads)
    infer_any_shape(Network<Real> network, Batch<Real> batch) {
  constexpr int tile = 1024;
  __shared__ Real activations[any_shape_images][tile];
  const Shape& shape = network.shape;
  const std::size_t first_image = std::size_t{blockIdx.x} * any_shape_images;
  const auto images =
      static_cast<int>(min(std::size_t{any_shape_images}, batch.size - first_image));
  const int lane = threadIdx.x % 32;
  for (int first = 0; first < shape.activations(); first += tile) {
    const int count = min(tile, shape.activations() - first);
    // Patch by patch, so that the filters find their pixels in cache.
    const auto filter_of = [&](int index) { return (first + index) % shape.filters; };
    const auto patch_of = [&](int index) { return (first + index) / shape.filters; };
    __syncthreads();
    for (int index = threadIdx.x; index < count; index += any_shape_threads) {
      for (int image = 0; image < any_shape_images; ++image) {
        const Real* pixels = batch.images + (first_image + min(image, images - 1)) * shape.pixels();
        activations[image][index] =
            relu(convolve(network, pixels, filter_of(index), patch_of(index)));
      }
    }
    __syncthreads();
    for (int output = threadIdx.x / 32; output < shape.outputs; output += any_shape_threads / 32) {
      const Real* weights = network.weights + std::size_t{1} * output * shape.activations();
      Real sums[any_shape_images] = {};
      for (int index = lane; index < count; index += 32) {
        const Real weight = weights[filter_of(index) * shape.patches() + patch_of(index)];
        for (int image = 0; image < any_shape_images; ++image)
          sums[image] += activations[image][index] * weight;
      }
#pragma unroll
      for (int image = 0; image < any_shape_images; ++image) {
        for (int distance = 16; distance > 0; distance /= 2)
          sums[image] += __shfl_down_sync(~0U, sums[image], distance);
        if (lane != 0 || image >= images) continue;
        Real& score = batch.scores[(first_image + image) * shape.outputs + output];
        score = first == 0 ? sums[image] : score + sums[image];
      }
    }
  }
}

}  // namespace cnn
