#pragma once

#include <assay/support/cuda.hpp>

#include <cstddef>

namespace xgrid {

inline constexpr unsigned block_size = 128;

// Clipping gains from more resident blocks until its registers spill, which is later for boxes.
template <bool BoxesOnly>
inline constexpr int clipping_blocks = BoxesOnly ? 5 : 4;

__device__ inline std::size_t thread_index() {
  return std::size_t{blockIdx.x} * block_size + threadIdx.x;
}

// With at least `threads` threads.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), std::size_t threads, cudaStream_t stream,
            const Arguments&... arguments) {
  if (threads == 0) return;
  const auto blocks = static_cast<unsigned>((threads + block_size - 1) / block_size);
  kernel<<<blocks, block_size, 0, stream>>>(arguments...);
  assay::check_cuda(cudaGetLastError(), "launching a kernel");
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
