// The first kernel of a run puts the network in the order in which warps read it.
#pragma once

#include "fused/fragments.cuh"

#include <assay/support/early_launch.cuh>
#include <assay/support/launch.cuh>

namespace cnn {

template <class Real, class Tap>
struct Packed {
  Tap* taps;      // banks x chunks x steps x lanes x filter fragments, padded with zeros
  Real* weights;  // bank tiles x patches x tile filters x weight_stride, and zeros to read past the end
  int weight_stride;
};

ASSAY_HOST_DEVICE inline std::size_t packed_taps(const Plan& plan) {
  return std::size_t{32} * plan.banks * plan.chunks.area() * plan.steps * plan.filter_fragments;
}

constexpr unsigned packing_side = 32;
constexpr unsigned packing_threads = 256;

// The weights are transposed in squares of patches x (filters x outputs).
ASSAY_HOST_DEVICE inline std::size_t weight_squares(const Shape& shape) {
  return divide_up(shape.patches(), packing_side) *
         ((std::size_t{1} * shape.filters * shape.outputs - 1) / packing_side + 1);
}

// Columns 2 t and 2 t + 1 are filters t and t + 4. A lane's sums are then its share of the left
// operands of the dense layer, as they stand.
template <class Real>
__device__ Real tap_at(const Plan& plan, const Real* filters, std::size_t place) {
  const Shape& shape = plan.shape;
  const auto take = [&](int count) {
    const auto digit = static_cast<int>(place % count);
    place /= count;
    return digit;
  };
  int filter = take(plan.filter_fragments) * fragment_columns;
  const int lane = take(32);
  filter += lane / 4 % 2 * 4 + lane / 8;
  const int tap = take(plan.steps) * fragment_depth + lane % 4;
  const int column = take(plan.chunks.columns) * plan.chunk.columns + tap % plan.chunk.columns;
  const int row = take(plan.chunks.rows) * plan.chunk.rows + tap / plan.chunk.columns;
  filter += static_cast<int>(place) * plan.filter_fragments * fragment_columns;
  if (tap >= plan.chunk.area() || max(row, column) >= shape.filter_side || filter >= shape.filters)
    return 0;
  return filters[std::size_t{1} * filter * shape.taps() + row * shape.filter_side + column];
}

// A block for each square of weights, and then a thread for each tap.
template <class Real, class Tap>
__global__ void __launch_bounds__(packing_threads)
    pack_network(Plan plan, Network<Real> network, Packed<Real, Tap> packed) {
  __shared__ Real square[packing_side][packing_side + 1];
  assay::await_previous_kernel();
  const Shape& shape = plan.shape;
  if (blockIdx.x >= weight_squares(shape)) {
    const std::size_t index = assay::thread_index() - weight_squares(shape) * packing_threads;
    if (index < packed_taps(plan)) packed.taps[index] = tap_at(plan, network.filters, index);
    return;
  }
  const unsigned squares_across = divide_up(shape.patches(), packing_side);
  // Calls visit(patch, filter, output) if there is a weight at this place of the square.
  const auto at = [&](unsigned row, unsigned column, auto visit) {
    const std::size_t pair = std::size_t{blockIdx.x / squares_across} * packing_side + row;
    const std::size_t patch = blockIdx.x % squares_across * packing_side + column;
    const std::size_t filter = pair / shape.outputs;
    if (patch < shape.patches() && filter < shape.filters) visit(patch, filter, pair - filter * shape.outputs);
  };
  const unsigned warp = threadIdx.x / packing_side;
  const unsigned lane = threadIdx.x % packing_side;
  constexpr unsigned warps = packing_threads / packing_side;
#pragma unroll
  for (unsigned row = 0; row < packing_side; row += warps) {
    at(row + warp, lane, [&](std::size_t patch, int filter, std::size_t output) {
      const Real* weight = network.weights + (output * shape.filters + filter) * shape.patches() + patch;
      __pipeline_memcpy_async(&square[row + warp][lane], weight, sizeof(Real));
    });
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
#pragma unroll
  for (unsigned column = 0; column < packing_side; column += warps) {
    at(lane, column + warp, [&](std::size_t patch, int filter, std::size_t output) {
      const std::size_t row = (filter / plan.tile_filters * shape.patches() + patch) * plan.tile_filters + filter % plan.tile_filters;
      packed.weights[row * packed.weight_stride + output] = square[lane][column + warp];
    });
  }
}

}  // namespace cnn
