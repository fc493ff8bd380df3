// The whole network for the lab's shape. Its weights are four times the size of an image and do not
// fit in one block, so a block keeps those of a band of patches on chip, and streams that band of
// many images past them. Of the five blocks that share those images, the last to finish adds up.
#pragma once

#include "network.hpp"

#include <cuda_pipeline.h>

namespace cnn {

namespace lab {
constexpr int side = lab_shape.input_side;
constexpr int filter_side = lab_shape.filter_side;
constexpr int filters = lab_shape.filters;
constexpr int outputs = lab_shape.outputs;
constexpr int taps = lab_shape.taps();
constexpr int pixels = lab_shape.pixels();
constexpr int patches = lab_shape.patches();
constexpr int bands = 5;
constexpr int band_patches = patches / bands;
constexpr int band_pixels = pixels / bands;
}  // namespace lab

template <class Real>
struct BandArguments {
  Real filters[lab::filters][lab::taps];  // As arguments they are constants, and cost no loads.
  const Real* weights;
  Batch<Real> batch;
  Real* band_scores;   // images x bands x outputs
  unsigned* finished;  // Blocks, for each blockIdx.y. Zero between launches.
};

// A thread takes one patch of one of a round's images. Several blocks share a multiprocessor, which
// hides latency better than more images or more rounds in flight.
template <class Real>
struct BandBlock {
  static constexpr int images = 2;
  static constexpr int threads = lab::band_patches * images;
  static constexpr int warps = threads / 32;
  static constexpr int warp_patches = 32 / images;
  static constexpr int per_16_bytes = 16 / sizeof(Real);
  // The images of a warp then lie in different banks.
  static constexpr int image_stride = (lab::band_pixels + 31) / 32 * 32 + warp_patches;

  alignas(16) Real weights[lab::outputs * lab::filters][lab::band_patches];
  alignas(16) Real pixels[images][image_stride];
  Real warp_scores[warps][images][lab::outputs];
  bool is_last;

  __device__ static int image() { return threadIdx.x % 32 / warp_patches; }
  __device__ static int patch() {
    return threadIdx.x / 32 * warp_patches + threadIdx.x % warp_patches;
  }
  __device__ static std::size_t first_image(std::size_t round) {
    return (round * gridDim.y + blockIdx.y) * images;
  }

  __device__ void fetch(const Batch<Real>& batch, std::size_t round) {
    const int image = threadIdx.x / lab::band_patches;
    if (first_image(round) + image < batch.size) {
      const Real* band =
          batch.images + (first_image(round) + image) * lab::pixels + blockIdx.x * lab::band_pixels;
      constexpr int stride = lab::band_patches * per_16_bytes;
      const int first = threadIdx.x % lab::band_patches * per_16_bytes;
#pragma unroll
      for (int at = 0; at < lab::band_pixels; at += stride) {
        if (at + first < lab::band_pixels) {
          __pipeline_memcpy_async(&pixels[image][at + first], band + at + first, 16);
        }
      }
    }
    __pipeline_commit();
  }

  __device__ void fetch_weights(const Real* all) {
    constexpr int threads_per_row = lab::band_patches / per_16_bytes;
    const int patch = threadIdx.x % threads_per_row * per_16_bytes;
    const Real* column = all + blockIdx.x * lab::band_patches + patch;
#pragma unroll 5
    for (int row = threadIdx.x / threads_per_row; row < lab::outputs * lab::filters;
         row += threads / threads_per_row) {
      __pipeline_memcpy_async(&weights[row][patch], column + row * lab::patches, 16);
    }
  }

  __device__ void read_patch(Real (&values)[lab::taps]) const {
    const Real* corner = pixels[image()] + Shape{}.corner_of(patch());
#pragma unroll
    for (int tap = 0; tap < lab::taps; ++tap) {
      values[tap] = corner[tap / lab::filter_side * lab::side + tap % lab::filter_side];
    }
  }

  __device__ void score_patch(const BandArguments<Real>& arguments, const Real (&values)[lab::taps],
                              Real (&scores)[lab::outputs]) const {
    Real sums[lab::filters] = {};
#pragma unroll
    for (int tap = 0; tap < lab::taps; ++tap) {
#pragma unroll
      for (int filter = 0; filter < lab::filters; ++filter)
        sums[filter] += values[tap] * arguments.filters[filter][tap];
    }
#pragma unroll
    for (int filter = 0; filter < lab::filters; ++filter) {
#pragma unroll
      for (int output = 0; output < lab::outputs; ++output) {
        scores[output] += relu(sums[filter]) * weights[output * lab::filters + filter][patch()];
      }
    }
  }

  // Odd and even lanes first swap halves of their scores, which halves the shuffles that follow.
  __device__ void add_across_warp(const Real (&scores)[lab::outputs]) {
    constexpr int half = lab::outputs / 2;
    const bool odd = threadIdx.x % 2 == 1;
#pragma unroll
    for (int k = 0; k < half; ++k) {
      Real sum = (odd ? scores[half + k] : scores[k]) +
                 __shfl_xor_sync(~0U, odd ? scores[k] : scores[half + k], 1);
#pragma unroll
      for (int distance = 2; distance < warp_patches; distance *= 2)
        sum += __shfl_xor_sync(~0U, sum, distance);
      if (threadIdx.x % warp_patches < 2)
        warp_scores[threadIdx.x / 32][image()][odd * half + k] = sum;
    }
  }

  __device__ void add_across_block(const BandArguments<Real>& arguments, std::size_t round) const {
    const int image = threadIdx.x / lab::outputs;
    const int output = threadIdx.x % lab::outputs;
    if (image >= images || first_image(round) + image >= arguments.batch.size) return;
    Real sum = 0;
    for (int warp = 0; warp < warps; ++warp) sum += warp_scores[warp][image][output];
    arguments.band_scores[((first_image(round) + image) * lab::bands + blockIdx.x) * lab::outputs +
                          output] = sum;
  }

  __device__ void add_across_bands(const BandArguments<Real>& arguments, std::size_t rounds) {
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
      is_last = atomicInc(&arguments.finished[blockIdx.y], lab::bands - 1) == lab::bands - 1;
      __threadfence();
    }
    __syncthreads();
    if (!is_last) return;
    constexpr int per_round = images * lab::outputs;
    const int output = threadIdx.x % lab::outputs;
    // Loads for many rounds are in flight before the first store, which they might alias.
    constexpr int depth = 5;
    constexpr int stride = threads / per_round;
    for (std::size_t first = threadIdx.x / per_round; first < rounds; first += depth * stride) {
      const auto image = [&](int k) {
        return first_image(first + k * stride) + threadIdx.x % per_round / lab::outputs;
      };
      Real sums[depth] = {};
#pragma unroll
      for (int k = 0; k < depth; ++k) {
        const Real* parts =
            arguments.band_scores + (image(k) < arguments.batch.size ? image(k) : first_image(0)) *
                                        lab::bands * lab::outputs;
#pragma unroll
        for (int band = 0; band < lab::bands; ++band)
          sums[k] += __ldcg(parts + band * lab::outputs + output);
      }
#pragma unroll
      for (int k = 0; k < depth; ++k) {
        if (image(k) < arguments.batch.size)
          arguments.batch.scores[image(k) * lab::outputs + output] = sums[k];
      }
    }
  }
};

template <class Real>
__global__ void __launch_bounds__(BandBlock<Real>::threads)
    infer_bands(const __grid_constant__ BandArguments<Real> arguments) {
  extern __shared__ uint4 shared[];
  auto& block = *reinterpret_cast<BandBlock<Real>*>(shared);
  block.fetch_weights(arguments.weights);
  block.fetch(arguments.batch, 0);
  std::size_t round = 0;
  for (; block.first_image(round) < arguments.batch.size; ++round) {
    __pipeline_wait_prior(0);
    __syncthreads();
    // With the pixels in registers, the next round's are fetched while they are worked on.
    Real values[lab::taps];
    block.read_patch(values);
    if (round > 0) block.add_across_block(arguments, round - 1);
    __syncthreads();
    block.fetch(arguments.batch, round + 1);
    Real scores[lab::outputs] = {};
    block.score_patch(arguments, values, scores);
    block.add_across_warp(scores);
  }
  __syncthreads();
  block.add_across_block(arguments, round - 1);
  block.add_across_bands(arguments, round);
}

}  // namespace cnn
