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
  float at_start;
  float per_block;

  static constexpr std::uint32_t free_steps = 12;

  __device__ bool has_run_out() const { return __ldca(&progress->has_given_up) != 0; }

  // The whole warp calls this. If the budget does not cover the steps, it ends here.
  __device__ void spend(std::uint32_t steps) const {
    if (steps <= free_steps) return;
    bool gives_up = false;
    if (lane() == 0) {
      gives_up = __ldcg(&progress->has_given_up) != 0;
      if (!gives_up && (steps > longest_search ||
                        atomicAdd(&progress->spent, steps) > at_start + per_block * blockIdx.x)) {
        progress->has_given_up = gives_up = true;
      }
    }
    if (__any_sync(all_lanes, gives_up)) asm volatile("exit;");
  }
};

}  // namespace voronoi
