// A warp's product of 16 x 4 and 4 x 8 numbers, on tensor cores where there are some for them.
// Lane 4 g + t holds column t of rows g and g + 8 on the left, row t of column g on the right, and
// of the sums, columns 2 t and 2 t + 1 of rows g and g + 8.
#pragma once

#include "fused/plan.hpp"

#include <cuda_pipeline.h>

#include <type_traits>

namespace cnn {

__device__ inline int lane_g() {
  return static_cast<int>(threadIdx.x % 32 / 4);
}

__device__ inline int lane_t() {
  return static_cast<int>(threadIdx.x % 4);
}

// Without tensor cores, each lane gathers the rows and columns of its own sums.
template <class Sum>
struct Left {
  Left() = default;
  __device__ Left(Sum upper, Sum lower) {
    for (int k = 0; k < fragment_depth; ++k) {
      rows[0][k] = __shfl_sync(~0U, upper, k, 4);
      rows[1][k] = __shfl_sync(~0U, lower, k, 4);
    }
  }

  Sum rows[2][fragment_depth];
};

template <class Sum>
struct Right {
  __device__ explicit Right(Sum own) {
    for (int k = 0; k < 2 * fragment_depth; ++k)
      columns[k / fragment_depth][k % fragment_depth] = __shfl_sync(~0U, own, 8 * lane_t() + k);
  }

  Sum columns[2][fragment_depth];
};

template <class Sum>
__device__ void multiply_add(Sum (&sums)[4], const Left<Sum>& left, const Right<Sum>& right) {
  for (int k = 0; k < fragment_depth; ++k) {
    for (int at = 0; at < 4; ++at) sums[at] += left.rows[at / 2][k] * right.columns[at % 2][k];
  }
}

#if __CUDA_ARCH__ >= 800
template <>
struct Left<double> {
  double upper, lower;
};

template <>
struct Right<double> {
  double own;
};

__device__ inline void multiply_add(double (&sums)[4], Left<double> left, Right<double> right) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
      "{%0, %1, %2, %3};"
      : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
      : "d"(left.upper), "d"(left.lower), "d"(right.own));
#else
  for (int half = 0; half < 2; ++half) {
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(sums[2 * half]), "+d"(sums[2 * half + 1])
        : "d"(half == 0 ? left.upper : left.lower), "d"(right.own));
  }
#endif
}
#endif

// From the lane's number in the upper row, and the distance between rows.
template <class Sum, class Real>
__device__ Left<Sum> load_left(const Real* upper, int row_stride) {
  return {static_cast<Sum>(upper[0]), static_cast<Sum>(upper[fragment_rows / 2 * row_stride])};
}

}  // namespace cnn
