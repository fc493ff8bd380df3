// Launching a kernel before the previous one has ended, which hides the gap between short kernels.
#pragma once

#include <assay/support/cuda.hpp>

#include <type_traits>

namespace assay {

// A kernel that may be launched early must call this before it reads what the previous one writes.
__device__ inline void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// The architecture that a kernel was compiled for, as this GPU runs it: 90 for Hopper.
template <class Kernel>
int architecture_of(Kernel* kernel) {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, kernel), "inspecting a kernel");
  return attributes.ptxVersion;
}

template <class Kernel>
bool can_launch_early(Kernel* kernel) {
  return architecture_of(kernel) >= 90;
}

struct KernelLaunch {
  dim3 blocks;
  dim3 threads;
  cudaStream_t stream;
  bool early;
  std::size_t shared_bytes = 0;

  template <class... Parameters>
  void operator()(void (*kernel)(Parameters...),
                  std::type_identity_t<Parameters>... arguments) const {
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{blocks, threads,  shared_bytes,
                                    stream, &overlap, early ? 1U : 0U};
    check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
  }
};

}  // namespace assay
