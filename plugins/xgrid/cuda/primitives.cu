#include "cuda/primitives.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include <bit>

namespace xgrid {

using assay::check_cuda;

void Primitives::counts_to_starts(std::uint64_t* counts, std::size_t size) {
  check_cuda(cudaMemsetAsync(counts + size, 0, sizeof *counts, stream_), "ending the counts");
  std::size_t bytes = 0;
  const auto scan = [&](void* workspace) {
    check_cuda(cub::DeviceScan::ExclusiveSum(workspace, bytes, counts, size + 1, stream_),
               "summing counts");
  };
  scan(nullptr);
  scan(workspace_.reserve(bytes));
}

void Primitives::sort_pairs(const std::uint32_t* keys, const std::uint32_t* values,
                            std::uint32_t* keys_out, std::uint32_t* values_out, std::uint32_t size,
                            std::uint32_t limit) {
  const int bits = static_cast<int>(std::bit_width(limit));
  std::size_t bytes = 0;
  const auto sort = [&](void* workspace) {
    check_cuda(cub::DeviceRadixSort::SortPairs(workspace, bytes, keys, keys_out, values, values_out,
                                               size, 0, bits, stream_),
               "sorting");
  };
  sort(nullptr);
  sort(workspace_.reserve(bytes));
}

std::uint64_t* Primitives::sort_keys(std::uint64_t* keys, std::uint64_t* spare, std::size_t size,
                                     int low_bit, int end_bit) {
  cub::DoubleBuffer<std::uint64_t> both(keys, spare);
  std::size_t bytes = 0;
  const auto sort = [&](void* workspace) {
    check_cuda(
        cub::DeviceRadixSort::SortKeys(workspace, bytes, both, size, low_bit, end_bit, stream_),
        "sorting");
  };
  sort(nullptr);
  sort(workspace_.reserve(bytes));
  return both.Current();
}

std::uint64_t Primitives::read(const std::uint64_t* device) {
  check_cuda(
      cudaMemcpyAsync(mailbox_.get(), device, sizeof *device, cudaMemcpyDeviceToHost, stream_),
      "reading a count");
  check_cuda(cudaStreamSynchronize(stream_), "waiting for the GPU");
  return *mailbox_;
}

}  // namespace xgrid
