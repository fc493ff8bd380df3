#pragma once

#include "geometry/compiler_hints.hpp"

#include <assay/support/launch.cuh>

#include <cstddef>

namespace xgrid {

inline constexpr unsigned warp_size = 32;

// Clipping gains from more resident blocks until its registers spill, which is later for boxes.
template <bool BoxesOnly>
inline constexpr int clipping_blocks = BoxesOnly ? 5 : 4;

using assay::thread_index;

// With at least `threads` threads.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), std::size_t threads, cudaStream_t stream,
            const Arguments&... arguments) {
  assay::launch_threads(kernel, threads, block_size, stream, arguments...);
}

// How many of the sorted values are below `limit`, given that the answer is in [low, high].
template <class T>
__device__ std::size_t count_below(const T* sorted, std::size_t low, std::size_t high,
                                   std::uint64_t limit) {
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    if (sorted[middle] < limit) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace xgrid
