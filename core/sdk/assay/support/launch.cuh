// Kernels with a thread for each item.
#pragma once

#include <assay/support/cuda.hpp>

#include <cstddef>
#include <type_traits>

namespace assay {

inline unsigned blocks_for(std::size_t items, unsigned per_block) {
  return static_cast<unsigned>((items + per_block - 1) / per_block);
}

// For __launch_bounds__: as many of the wanted blocks as one multiprocessor can hold.
constexpr int resident_blocks(int wanted, int block_size) {
#if __CUDA_ARCH__ == 750
  constexpr int most_threads = 1024;
#elif __CUDA_ARCH__ == 700 || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
  constexpr int most_threads = 2048;
#else
  constexpr int most_threads = 1536;
#endif
  return wanted * block_size <= most_threads ? wanted : most_threads / block_size;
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
