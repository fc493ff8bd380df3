#pragma once

#include <assay/support/cuda.hpp>

namespace cnn {

// CUDA would load it at its first launch, which for a tool is inside the only timed run.
template <class Kernel>
void preload(Kernel kernel) {
  cudaFuncAttributes attributes{};
  assay::check_cuda(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
}

}  // namespace cnn
