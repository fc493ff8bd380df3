#pragma once

#include "bucketed/layout.hpp"
#include "device_status.hpp"

#include <assay/support/cuda.hpp>

#include <span>

namespace cuckoo {

// Partitions the keys by region in one pass, then builds each region in shared memory and writes it
// out once: no clearing, and no global atomic per key. Which slot a key gets varies from run to
// run. All spans are in device memory. build waits for the stream; find only enqueues.
class CudaBucketedTable {
 public:
  // `slots` holds whole buckets, at least one, and is aligned to 64 bytes. Only tests need to ask
  // for less shared memory than the GPU has.
  CudaBucketedTable(
      std::span<Key> slots, std::size_t max_keys, BuildLimits limits, cudaStream_t stream,
      int shared_bytes = assay::device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));

  BuildReport build(std::span<const Key> keys, std::uint64_t seed, const PhaseHook& phase = {});
  void find(std::span<const Key> queries, std::span<std::uint8_t> found) const;
  std::size_t directory_bytes() const { return directory_.bytes(); }

 private:
  void partition(std::span<const Key> keys, BuildStatus* status);
  void build_regions(BuildStatus* status);

  std::span<Key> slots_;
  std::size_t max_keys_;
  BuildLimits limits_;
  cudaStream_t stream_;
  std::uint32_t shared_bytes_;
  std::uint32_t region_buckets_;
  Layout layout_;
  std::uint32_t bin_capacity_;
  assay::DeviceBuffer<std::uint32_t> directory_;
  assay::DeviceBuffer<std::uint32_t> bin_sizes_;
  assay::DeviceBuffer<Key> bins_;
  DeviceStatus status_;
};

}  // namespace cuckoo
