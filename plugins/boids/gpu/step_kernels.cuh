// What the kernels of the tuned solver share: they overlap their launches, and time themselves.
#pragma once

#include "flock.hpp"

#include <assay/support/early_launch.cuh>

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

__device__ inline Vec3 from_lane(Vec3 value, int lane, unsigned active = whole_warp) {
  return {__shfl_sync(active, value.x, lane), __shfl_sync(active, value.y, lane),
          __shfl_sync(active, value.z, lane)};
}

// Every kernel begins with this.
using assay::await_previous_kernel;

inline assay::KernelLaunch with_threads(std::size_t threads, unsigned block_size,
                                        cudaStream_t stream, bool early) {
  return {static_cast<unsigned>((threads - 1) / block_size + 1), block_size, stream, early};
}

// Events between the kernels would cost more than a small flock's step.
struct BinningClock {
  unsigned long long* elapsed_ns;
  bool keeps_earlier = false;  // At the start.

  __device__ void start() const {
    if (thread_index() == 0) *elapsed_ns = (keeps_earlier ? *elapsed_ns : 0) - now_ns();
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
