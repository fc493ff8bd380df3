// What the kernels of the tuned solver share: they overlap their launches, and time themselves.
#pragma once

#include "flock.hpp"

#include <assay/support/cuda.hpp>

#include <type_traits>

namespace boids {

constexpr int warp_size = 32;
constexpr unsigned whole_warp = ~0U;

struct Destination {
  Flock flock;
  Counts* counts;
  bool last_step;
};

__device__ inline Vec3 xyz(float4 record) {
  return {record.x, record.y, record.z};
}

__device__ inline std::uint32_t thread_index() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int lane_index() {
  return static_cast<int>(threadIdx.x % warp_size);
}

// Every kernel begins with this: it may have been launched before the previous one ended.
__device__ inline void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// Whether a kernel, as this GPU runs it, was compiled with Hopper's instructions.
template <class Kernel>
bool has_hopper_code(Kernel* kernel) {
  cudaFuncAttributes attributes{};
  assay::check_cuda(cudaFuncGetAttributes(&attributes, kernel), "inspecting a kernel");
  return attributes.ptxVersion >= 90;
}

struct Launches {
  std::size_t threads;
  int block_size;
  cudaStream_t stream;
  bool early;  // Before the previous kernel has ended, which needs Hopper's instructions.

  template <class... Parameters>
  void operator()(void (*kernel)(Parameters...),
                  std::type_identity_t<Parameters>... arguments) const {
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{dim3((threads - 1) / block_size + 1),
                                    dim3(block_size),
                                    0,
                                    stream,
                                    &overlap,
                                    early ? 1U : 0U};
    assay::check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
  }
};

// Events between the kernels would cost more than a small flock's step.
struct BinningClock {
  unsigned long long* elapsed_ns;

  __device__ void start_from_zero() const {
    if (thread_index() == 0) *elapsed_ns = -now_ns();
  }
  __device__ void resume() const {
    if (thread_index() == 0) atomicAdd(elapsed_ns, -now_ns());
  }
  __device__ void stop() const {
    if (thread_index() == 0) atomicAdd(elapsed_ns, now_ns());
  }

  double seconds() const {
    unsigned long long elapsed = 0;
    assay::check_cuda(cudaMemcpy(&elapsed, elapsed_ns, sizeof elapsed, cudaMemcpyDefault),
                      "reading the clock");
    return static_cast<double>(elapsed) * 1e-9;
  }

 private:
  __device__ static unsigned long long now_ns() {
    unsigned long long now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
  }
};

}  // namespace boids
