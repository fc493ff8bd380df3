// The first kernel of a run puts the network in the order in which warps read it.
#pragma once

#include "fused/fragments.cuh"

#include <assay/support/early_launch.cuh>
#include <assay/support/launch.cuh>

namespace cnn {

// Tap is Real, or the type of the sums where that spares converting it for every patch.
template <class Real, class Tap>
struct Packed {
  Tap* taps;      // banks x chunks x steps x filter fragments x lanes, padded with zeros
  Real* weights;  // (patches x filters) x weight_stride, and then zeros to read past the end
  int weight_stride;
};

ASSAY_HOST_DEVICE inline std::size_t packed_taps(const Plan& plan) {
  return std::size_t{32} * plan.banks * plan.chunks.area() * plan.steps * plan.filter_fragments;
}

ASSAY_HOST_DEVICE inline std::size_t weight_count(const Shape& shape) {
  return std::size_t{1} * shape.activations() * shape.outputs;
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
  const int lane = take(32);
  int filter = take(plan.filter_fragments) * fragment_columns + lane / 4 % 2 * 4 + lane / 8;
  const int tap = take(plan.steps) * fragment_depth + lane % 4;
  const int column = take(plan.chunks.columns) * plan.chunk.columns + tap % plan.chunk.columns;
  const int row = take(plan.chunks.rows) * plan.chunk.rows + tap / plan.chunk.columns;
  filter += static_cast<int>(place) * plan.filter_fragments * fragment_columns;
  if (tap >= plan.chunk.area() || max(row, column) >= shape.filter_side || filter >= shape.filters)
    return 0;
  return filters[std::size_t{1} * filter * shape.taps() + row * shape.filter_side + column];
}

// A thread for each packed tap, and then for each weight.
template <class Real, class Tap>
__global__ void pack_network(Plan plan, Network<Real> network, Packed<Real, Tap> packed) {
  assay::await_previous_kernel();
  const Shape& shape = plan.shape;
  std::size_t index = assay::thread_index();
  if (index < packed_taps(plan)) {
    packed.taps[index] = tap_at(plan, network.filters, index);
    return;
  }
  index -= packed_taps(plan);
  if (index >= weight_count(shape)) return;
  const auto row = static_cast<int>(index / shape.outputs);
  const std::size_t output = index % shape.outputs;
  const int activation = row % shape.filters * shape.patches() + row / shape.filters;
  packed.weights[std::size_t{1} * row * packed.weight_stride + output] =
      network.weights[output * shape.activations() + activation];
}

}  // namespace cnn
