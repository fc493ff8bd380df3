// The first kernel of a run puts the network in the order in which warps read it.
#pragma once

#include "fused/fragments.cuh"

#include <assay/support/early_launch.cuh>
#include <assay/support/launch.cuh>

namespace cnn {

template <class Real, class Tap>
struct Packed {
  Tap* taps;      // banks x chunks x steps x lanes x filter fragments, padded with zeros
  Real* weights;  // bank tiles x patches x tile filters x weight_stride, and zeros to read past the
                  // end
  int weight_stride;
};

ASSAY_HOST_DEVICE inline std::size_t packed_taps(const Plan& plan) {
  return std::size_t{32} * plan.banks * plan.chunks.area() * plan.steps * plan.filter_fragments;
}

constexpr unsigned packing_side = 32;
constexpr unsigned packing_threads = 256;

// The weights are transposed in squares of patches x (filters x outputs).
inline std::size_t weight_squares(const Shape& shape) {
  return divide_up(shape.patches(), packing_side) *
         ((std::size_t{1} * shape.filters * shape.outputs - 1) / packing_side + 1);
}

// Columns 2 t and 2 t + 1 are filters t and t + 4. A lane's sums are then its share of the left
// operands of the dense layer, as they stand.
__device__ inline int filter_in_column(int column) {
  return column % 2 * 4 + column / 2;
}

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
  filter += filter_in_column(lane / 4);
  const int tap = take(plan.steps) * fragment_depth + lane % 4;
  const int column = take(plan.chunks.columns) * plan.chunk.columns + tap % plan.chunk.columns;
  const int row = take(plan.chunks.rows) * plan.chunk.rows + tap / plan.chunk.columns;
  filter += static_cast<int>(place) * plan.filter_fragments * fragment_columns;
  if (tap >= plan.chunk.area() || max(row, column) >= shape.filter_side || filter >= shape.filters)
    return 0;
  return filters[std::size_t{1} * filter * shape.taps() + row * shape.filter_side + column];
}

template <class Real, class Tap>
__device__ void pack_square(const Plan& plan, const Real* weights, Packed<Real, Tap> packed) {
  constexpr unsigned warps = packing_threads / packing_side;
  __shared__ Real square[packing_side][packing_side + 1];
  __shared__ std::size_t sources[packing_side];  // Of each pair's weight for patch 0.
  __shared__ std::size_t targets[packing_side];
  const Shape& shape = plan.shape;
  const unsigned patches = shape.patches();
  const unsigned warp = threadIdx.x / packing_side;
  const unsigned lane = threadIdx.x % packing_side;
  const unsigned squares_across = divide_up(patches, packing_side);
  const unsigned first_patch = blockIdx.x % squares_across * packing_side;
  const std::size_t first_pair = std::size_t{blockIdx.x / squares_across} * packing_side;
  const std::size_t pairs = std::size_t{1} * shape.filters * shape.outputs - first_pair;
  if (warp == 0) {
    const std::size_t filter = (first_pair + lane) / shape.outputs;
    const std::size_t output = (first_pair + lane) % shape.outputs;
    const std::size_t in_tile = filter % plan.tile_filters;
    sources[lane] = (output * shape.filters + filter) * patches;
    targets[lane] = ((filter - in_tile) * patches + in_tile) * packed.weight_stride + output;
  }
  __syncthreads();
  for (unsigned row = warp; row < packing_side; row += warps) {
    if (row < pairs && first_patch + lane < patches)
      __pipeline_memcpy_async(&square[row][lane], weights + sources[row] + first_patch + lane,
                              sizeof(Real));
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  const std::size_t patch_stride = std::size_t{1} * plan.tile_filters * packed.weight_stride;
  for (unsigned column = warp; column < packing_side; column += warps) {
    if (lane < pairs && first_patch + column < patches)
      packed.weights[targets[lane] + (first_patch + column) * patch_stride] = square[lane][column];
  }
}

// A block for each of the squares, and then a thread for each tap.
template <class Real, class Tap>
__global__ void __launch_bounds__(packing_threads)
    pack_network(Plan plan, Network<Real> network, Packed<Real, Tap> packed, unsigned squares) {
  assay::await_previous_kernel();
  if (blockIdx.x < squares) return pack_square(plan, network.weights, packed);
  const std::size_t index = assay::thread_index() - std::size_t{squares} * packing_threads;
  if (index < packed_taps(plan)) packed.taps[index] = tap_at(plan, network.filters, index);
}

}  // namespace cnn
