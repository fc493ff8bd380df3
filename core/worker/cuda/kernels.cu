#include "worker/cuda/kernels.hpp"

#include <assay/support/launch.cuh>

#include <algorithm>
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

__global__ void find_gap(std::uint64_t length_ns, std::uint64_t* gap_ns) {
  const std::uint64_t start = nanoseconds();
  std::uint64_t longest = 0;
  for (std::uint64_t last = start; last - start < length_ns;) {
    const std::uint64_t now = nanoseconds();
    longest = max(longest, now - last);
    last = now;
  }
  *gap_ns = longest;
}

__global__ void spin(std::uint64_t length_ns, std::uint64_t* began_ns) {
  const std::uint64_t start = nanoseconds();
  if (began_ns != nullptr) *began_ns = start;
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

__device__ unsigned touched;

// These two use streaming loads and stores, whose lines give way first. What the last run left in
// L2 then stays there.
__global__ void touch(const uint4* data, std::size_t count) {
  if (thread_index() >= count) return;
  const uint4 words = __ldcs(data + thread_index());
  // Seldom true, and it keeps the load.
  if (words.x == 0x12345678 && words.y == 0x9ABCDEF0 && words.z == words.w) touched = 1;
}

__global__ void stream_out(uint4* data, std::size_t count, unsigned word) {
  if (thread_index() < count) __stcs(data + thread_index(), uint4{word, word, word, word});
}

int highest_priority() {
  static const int highest = [] {
    int priority = 0;
    check_cuda(cudaDeviceGetStreamPriorityRange(nullptr, &priority), "asking for priorities");
    return priority;
  }();
  return highest;
}

struct Regions {
  static constexpr std::size_t most = 16;
  Region of[most];
};

// A row of blocks for each region.
__global__ void add_digests(const __grid_constant__ Regions regions, Digest* sums) {
  const Region& region = regions.of[blockIdx.y];
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  unsigned long long sum = 0;
  for (std::size_t term = thread_index(); term < region.terms(); term += threads) {
    sum += region.term(term);
  }
  for (int gap = warpSize / 2; gap > 0; gap /= 2) sum += __shfl_down_sync(~0U, sum, gap);
  if (threadIdx.x % warpSize == 0 && sum != 0) {
    atomicAdd(reinterpret_cast<unsigned long long*>(sums + blockIdx.y), sum);
  }
}

}  // namespace

extern "C" __global__ void assay_marker() {}

void launch_marker(cudaStream_t stream) {
  launch_threads(assay_marker, 1, 1, stream);
}

void launch_gate(Gate* gate, cudaStream_t stream) {
  launch_threads(wait_at, 1, 1, stream, gate);
}

void launch_cache_flush(std::span<std::byte> zeros, cudaStream_t stream) {
  const std::size_t count = zeros.size() / sizeof(uint4);
  launch_threads(read_all, count, 256, stream, reinterpret_cast<uint4*>(zeros.data()), count);
}

void launch_touch(std::span<std::byte> bytes, cudaStream_t stream) {
  const std::size_t count = bytes.size() / sizeof(uint4);
  launch_threads(touch, std::max<std::size_t>(count, 1), 256, stream,
                 reinterpret_cast<const uint4*>(bytes.data()), count);
}

void launch_fill(std::span<std::byte> bytes, std::uint8_t value, cudaStream_t stream) {
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(bytes.data()) % sizeof(uint4) == 0;
  const std::size_t count = is_aligned ? bytes.size() / sizeof(uint4) : 0;
  launch_threads(stream_out, count, 256, stream, reinterpret_cast<uint4*>(bytes.data()), count,
                 value * 0x01010101U);
  const auto rest = bytes.subspan(count * sizeof(uint4));
  check_cuda(cudaMemsetAsync(rest.data(), value, rest.size(), stream), "cudaMemset");
}

void launch_digests(std::span<const Region> regions, Digest* sums, cudaStream_t stream) {
  constexpr unsigned block_size = 256;
  constexpr std::size_t most_threads = 1 << 19;
  // Otherwise it would wait until another stream's kernel had started its last block.
  cudaLaunchAttribute urgent{};
  urgent.id = cudaLaunchAttributePriority;
  urgent.val.priority = highest_priority();
  for (std::size_t first = 0; first < regions.size(); first += Regions::most) {
    const auto count = static_cast<unsigned>(std::min(regions.size() - first, +Regions::most));
    Regions some{};
    std::size_t terms = 1;
    for (unsigned index = 0; index < count; ++index) {
      some.of[index] = regions[first + index];
      terms = std::max(terms, some.of[index].terms());
    }
    const dim3 blocks(blocks_for(std::min(terms, most_threads), block_size), count);
    const cudaLaunchConfig_t config{blocks, block_size, 0, stream, &urgent, 1};
    check_cuda(cudaLaunchKernelEx(&config, add_digests, some, sums + first), "launching a kernel");
  }
}

void launch_crowd(std::uint64_t length_ns, cudaStream_t stream) {
  const std::size_t threads = device_attribute(cudaDevAttrMultiProcessorCount) *
                              device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  launch_threads(spin, threads, 512, stream, length_ns, static_cast<std::uint64_t*>(nullptr));
}

void launch_gap_finder(std::uint64_t length_ns, std::uint64_t* gap_ns, cudaStream_t stream) {
  launch_threads(find_gap, 1, 1, stream, length_ns, gap_ns);
}

void launch_spin(std::uint64_t length_ns, std::uint64_t* began_ns, cudaStream_t stream) {
  launch_threads(spin, 1, 1, stream, length_ns, began_ns);
}

}  // namespace assay::host
