#include "worker/cuda/kernels.hpp"

#include <assay/support/cuda.hpp>

#include <cstdint>

namespace assay::host {
namespace {

__device__ std::uint64_t nanoseconds() {
  std::uint64_t now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void wait_at(Gate* gate) {
  const std::uint64_t deadline = nanoseconds() + 500'000'000;
  while (gate->open == 0) {
    if (nanoseconds() > deadline) {
      gate->jammed = 1;
      return;
    }
  }
}

__global__ void read_all(uint4* zeros, std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const uint4 words = __ldcg(zeros + index);
  // Never true, but the compiler cannot know, and so keeps the load.
  if ((words.x | words.y | words.z | words.w) != 0) zeros[index] = {};
}

}  // namespace

void launch_gate(Gate* gate, cudaStream_t stream) {
  wait_at<<<1, 1, 0, stream>>>(gate);
  check_cuda(cudaGetLastError(), "launching the gate");
}

void launch_cache_flush(std::span<std::byte> zeros, cudaStream_t stream) {
  constexpr unsigned block = 256;
  const std::size_t count = zeros.size() / sizeof(uint4);
  read_all<<<static_cast<unsigned>(count / block + 1), block, 0, stream>>>(
      reinterpret_cast<uint4*>(zeros.data()), count);
  check_cuda(cudaGetLastError(), "launching the cache flush");
}

}  // namespace assay::host
