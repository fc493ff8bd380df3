#include "worker/cuda/kernels.hpp"

#include <assay/support/launch.cuh>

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

__global__ void spin(std::uint64_t length_ns, std::uint64_t* began_ns) {
  const std::uint64_t start = nanoseconds();
  *began_ns = start;
  while (nanoseconds() - start < length_ns) {
  }
}

__global__ void read_all(uint4* zeros, std::size_t count) {
  const std::size_t index = thread_index();
  if (index >= count) return;
  const uint4 words = __ldcg(zeros + index);
  // Never true, but the compiler cannot know, and so keeps the load.
  if ((words.x | words.y | words.z | words.w) != 0) zeros[index] = {};
}

}  // namespace

void launch_gate(Gate* gate, cudaStream_t stream) {
  launch_threads(wait_at, 1, 1, stream, gate);
}

void launch_cache_flush(std::span<std::byte> zeros, cudaStream_t stream) {
  const std::size_t count = zeros.size() / sizeof(uint4);
  launch_threads(read_all, count, 256, stream, reinterpret_cast<uint4*>(zeros.data()), count);
}

void launch_spin(std::uint64_t length_ns, std::uint64_t* began_ns, cudaStream_t stream) {
  launch_threads(spin, 1, 1, stream, length_ns, began_ns);
}

}  // namespace assay::host
