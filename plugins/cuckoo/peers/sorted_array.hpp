#pragma once

#include <assay/support/cuda.hpp>

#include <cstdint>
#include <span>

namespace cuckoo {

// No hashing at all: Thrust sorts the keys, drops repeats, and answers by binary search. All spans
// are in device memory.
class SortedArray {
 public:
  // `sorted` has room for the distinct keys of a build, which has `most_keys` at most.
  SortedArray(std::span<std::uint32_t> sorted, std::size_t most_keys, cudaStream_t stream);

  void build(std::span<const std::uint32_t> keys);
  void find(std::span<const std::uint32_t> queries, std::span<std::uint8_t> found) const;

 private:
  std::span<std::uint32_t> sorted_;
  std::size_t size_ = 0;
  cudaStream_t stream_;
  assay::DeviceBuffer<std::uint32_t> copy_;
  assay::DeviceBuffer<char> temporary_;
};

}  // namespace cuckoo
