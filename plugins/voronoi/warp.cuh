#pragma once

#include <cstdint>

namespace voronoi {

inline constexpr unsigned all_lanes = ~0U;

__device__ inline int lane() {
  return threadIdx.x % 32;
}

// How many of the lanes in a ballot come before this one.
__device__ inline int lanes_below(unsigned ballot) {
  return __popc(ballot & ((1U << lane()) - 1));
}

__device__ inline std::uint32_t warp_min(std::uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(all_lanes, value);
#else
  for (int step = 16; step > 0; step /= 2)
    value = min(value, __shfl_xor_sync(all_lanes, value, step));
  return value;
#endif
}

// Of numbers that are not negative, and so are in the order of their bits.
__device__ inline float warp_max(float value) {
  return __uint_as_float(~warp_min(~__float_as_uint(value)));
}

}  // namespace voronoi
