#include "peers/sorted_array.hpp"

#include <thrust/binary_search.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

namespace cuckoo {
namespace {

// Left to itself, Thrust would call cudaMalloc in every run. It has one allocation at a time.
struct KeptMemory {
  using value_type = char;

  char* allocate(std::size_t bytes) {
    if (lent) throw std::logic_error("Thrust asks for a second temporary buffer");
    if (bytes > memory.size()) memory = assay::DeviceBuffer<char>(bytes);
    lent = true;
    return memory.data();
  }
  void deallocate(char* /*memory*/, std::size_t /*bytes*/) { lent = false; }

  assay::DeviceBuffer<char>& memory;
  bool lent = false;
};

}  // namespace

SortedArray::SortedArray(std::span<std::uint32_t> sorted, std::size_t most_keys,
                         cudaStream_t stream)
    : sorted_(sorted), stream_(stream), copy_(most_keys), temporary_(most_keys * 5 + (1 << 20)) {}

void SortedArray::build(std::span<const std::uint32_t> keys) {
  KeptMemory memory{temporary_};
  const auto policy = thrust::cuda::par_nosync(memory).on(stream_);
  std::uint32_t* copy = copy_.data();
  assay::check_cuda(
      cudaMemcpyAsync(copy, keys.data(), keys.size_bytes(), cudaMemcpyDefault, stream_),
      "cudaMemcpy");
  thrust::sort(policy, copy, copy + keys.size());
  size_ = thrust::unique_copy(policy, copy, copy + keys.size(), sorted_.data()) - sorted_.data();
}

void SortedArray::find(std::span<const std::uint32_t> queries,
                       std::span<std::uint8_t> found) const {
  thrust::binary_search(thrust::cuda::par_nosync.on(stream_), sorted_.data(),
                        sorted_.data() + size_, queries.data(), queries.data() + queries.size(),
                        found.data());
}

}  // namespace cuckoo
