// Kernels with a thread for each item.
#pragma once

#include <assay/support/cuda.hpp>

#include <cstddef>
#include <type_traits>

namespace assay {

inline unsigned blocks_for(std::size_t items, unsigned per_block) {
  return static_cast<unsigned>((items + per_block - 1) / per_block);
}

// In a one-dimensional grid, which may have more than 2^32 threads.
__device__ inline std::size_t thread_index() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

// A checked launch of whole blocks, so the kernel must test its index. No items is no error.
template <class... Parameters>
void launch_threads(void (*kernel)(Parameters...), std::size_t items, unsigned block_size,
                    cudaStream_t stream, std::type_identity_t<Parameters>... arguments) {
  if (items == 0) return;
  kernel<<<blocks_for(items, block_size), block_size, 0, stream>>>(arguments...);
  check_cuda(cudaGetLastError(), "launching a kernel");
}

}  // namespace assay
