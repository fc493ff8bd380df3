// The last kernel of a run adds up the partial scores.
#pragma once

#include "fused/shares.hpp"

#include <assay/support/early_launch.cuh>
#include <assay/support/launch.cuh>

namespace cnn {

// The parts are first summed by groups, as blocks with a whole group would have.
template <class Real>
__global__ void add_parts(const Real* results, const __grid_constant__ Shares shares,
                          unsigned lanes, unsigned outputs, std::size_t first_score,
                          std::size_t scores, Real* totals) {
  const std::size_t index = first_score + assay::thread_index() / lanes;
  const bool is_score = index < scores;
  const Stretch stretch = shares.of_image(index / outputs);
  const int parts = stretch.parts;
  const int group = stretch.group_parts;
  assay::await_previous_kernel();
  Real total = 0;
  Real sum = 0;
  int part = is_score ? threadIdx.x % lanes * group : parts;
  int left = group;
  while (part < parts) {
    constexpr int depth = 20;  // Loads in flight.
    Real terms[depth];
    unsigned ends_group = 0;
    for (int at = 0; at < depth; ++at) {
      terms[at] = part < parts ? results[part * scores + index] : 0;
      ++part;
      if (--left > 0) continue;
      ends_group |= 1U << at;
      part += (lanes - 1) * group;
      left = group;
    }
    for (int at = 0; at < depth; ++at) {
      sum += terms[at];
      if ((ends_group >> at & 1) == 0) continue;
      total += sum;
      sum = 0;
    }
  }
  total += sum;
  for (unsigned apart = 1; apart < lanes; apart *= 2) total += __shfl_xor_sync(~0U, total, apart);
  if (is_score && threadIdx.x % lanes == 0) totals[index] = total;
}

}  // namespace cnn
