// What the tiles may spend on crowded sites before the rows would be faster.
#pragma once

#include "rows/cuda_rows.hpp"
#include "warp.cuh"

namespace voronoi {

// It counts steps, in each of which a warp looks at 32 sites or rows of bins. Evenly spread sites
// never have a search long enough to be counted.
struct Budget {
  Progress* progress;
  std::uint32_t longest_search;  // Beyond which one warp would keep the device waiting.
  float steps;                   // That the rows would take.

  static constexpr std::uint32_t free_steps = 12;

  // The whole warp calls these, and may end in them.
  __device__ void end_if_spent() const {
    if (__any_sync(all_lanes, __ldca(&progress->has_given_up) != 0)) asm volatile("exit;");
  }
  __device__ void spend(std::uint32_t more) const {
    if (more <= free_steps) return;
    bool gives_up = false;
    if (lane() == 0) {
      // At the rate so far, the remaining blocks must cost less than the rows.
      const float limit = steps * (0.125F + __fdividef(blockIdx.x, gridDim.x - blockIdx.x));
      gives_up = __ldcg(&progress->has_given_up) != 0;
      if (!gives_up && (more > longest_search || atomicAdd(&progress->spent, more) > limit))
        progress->has_given_up = gives_up = true;
    }
    if (__any_sync(all_lanes, gives_up)) asm volatile("exit;");
  }
};

}  // namespace voronoi
