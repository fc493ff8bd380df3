// The dense layer for many outputs.
#pragma once

#include "fused/packing.cuh"

namespace cnn {

// A warp takes 32 images x 32 outputs, and a block has four warps down and one or two across.
constexpr int dense_warp_side = 32;
constexpr int dense_images = 4 * dense_warp_side;
constexpr int most_dense_outputs = 2 * dense_warp_side;
constexpr int dense_depth_bytes = 128;  // Of each image's activations, in a stage.

template <class Real>
struct DenseWork {
  const Real* activations;  // Padded with zeros, as the weights are.
  int activation_stride;
  const Real* weights;
  int weight_stride;
  std::size_t size;
  int outputs;
  int part_activations;
  Real* results;  // parts x images x outputs
};

template <class Real>
struct DenseStage {
  static constexpr int depth = dense_depth_bytes / sizeof(Real);
  // Padded against bank conflicts.
  static constexpr int activation_pitch = depth + 4;
  static constexpr int weight_pitch = most_dense_outputs + 32 / sizeof(Real);

  alignas(16) Real activations[dense_images][activation_pitch];
  alignas(16) Real weights[depth][weight_pitch];

  __device__ void fetch(const DenseWork<Real>& work, int first) {
    constexpr int size = 16 / sizeof(Real);
    const std::size_t first_image = std::size_t{blockIdx.x} * dense_images;
    for (int index = threadIdx.x * size; index < dense_images * depth; index += blockDim.x * size) {
      const std::size_t image = first_image + index / depth;
      if (image >= work.size) break;
      __pipeline_memcpy_async(
          &activations[index / depth][index % depth],
          work.activations + image * work.activation_stride + first + index % depth, 16);
    }
    const int outputs = blockDim.x / 4;
    const int column = threadIdx.x * size % outputs;
    for (int row = threadIdx.x * size / outputs; row < depth; row += 4 * size) {
      const std::size_t start = std::size_t{1} * (first + row) * work.weight_stride;
      __pipeline_memcpy_async(&weights[row][column],
                              work.weights + start + blockIdx.y * outputs + column, 16);
    }
    __pipeline_commit();
  }
};

// The grid is images x outputs x parts.
template <class Real, class Sum>
__global__ void __launch_bounds__(4 * most_dense_outputs, 2)
    weigh_activations(DenseWork<Real> work) {
  using Stage = DenseStage<Real>;
  constexpr int down = dense_warp_side / fragment_rows;
  constexpr int across = dense_warp_side / fragment_columns;
  extern __shared__ uint4 shared[];
  Stage* stages = reinterpret_cast<Stage*>(shared);
  const int row = threadIdx.x / 32 % 4 * dense_warp_side + lane_g();
  const int column = threadIdx.x / 32 / 4 * dense_warp_side;
  const int begin = blockIdx.z * work.part_activations;
  const int end = min(begin + work.part_activations, work.activation_stride);
  assay::await_previous_kernel();

  Sum sums[down][across][4] = {};
  stages[0].fetch(work, begin);
  for (int first = begin, now = 0; first < end; first += Stage::depth, now ^= 1) {
    __pipeline_wait_prior(0);
    __syncthreads();
    if (first + Stage::depth < end) stages[now ^ 1].fetch(work, first + Stage::depth);
#pragma unroll 4
    for (int step = 0; step < Stage::depth; step += fragment_depth) {
      const int k = step + lane_t();
      Left<Sum> lefts[down];
      for (int m = 0; m < down; ++m) {
        lefts[m] = load_left<Sum>(&stages[now].activations[row + m * fragment_rows][k],
                                  Stage::activation_pitch);
      }
      for (int n = 0; n < across; ++n) {
        const Real weight = stages[now].weights[k][column + n * fragment_columns + lane_g()];
        const Right<Sum> right{static_cast<Sum>(weight)};
        for (int m = 0; m < down; ++m) multiply_add(sums[m][n], lefts[m], right);
      }
    }
  }
#pragma unroll
  for (int half = 0; half < 2 * down; ++half) {
    const std::size_t image =
        std::size_t{blockIdx.x} * dense_images + row + half * fragment_rows / 2;
    if (image >= work.size) continue;
    Real* results = work.results + (blockIdx.z * work.size + image) * work.outputs;
#pragma unroll
    for (int at = 0; at < 2 * across; ++at) {
      const int output =
          blockIdx.y * blockDim.x / 4 + column + at / 2 * fragment_columns + 2 * lane_t() + at % 2;
      if (output < work.outputs)
        results[output] = static_cast<Real>(sums[half / 2][at / 2][half % 2 * 2 + at % 2]);
    }
  }
}

}  // namespace cnn
