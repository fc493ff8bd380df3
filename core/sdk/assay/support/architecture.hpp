// Architectures as nvcc numbers them: 86 is compute capability 8.6. A C++ compiler takes this too.
#pragma once

#include <assay/detail/any_kernel.hpp>
#include <assay/support/cuda.hpp>

namespace assay {

inline int card_architecture() {
  return 10 * device_attribute(cudaDevAttrComputeCapabilityMajor) +
         device_attribute(cudaDevAttrComputeCapabilityMinor);
}

// What this plugin's kernels were compiled for, as the current GPU runs them. It is 0 if the plugin
// has none that this GPU can run.
inline int code_architecture() {
  if (detail::any_kernel == nullptr) return 0;
  cudaFuncAttributes attributes{};
  if (cudaFuncGetAttributes(&attributes, detail::any_kernel) == cudaSuccess)
    return attributes.ptxVersion;
  cudaGetLastError();  // A variant that only calls a library can still run.
  return 0;
}

}  // namespace assay
