#pragma once

#include "classic/hashes.hpp"
#include "classic/table.hpp"

#include <assay/support/cuda.hpp>

#include <span>

namespace cuckoo {

// What the kernel of one attempt tells the host.
struct BuildStatus {
  std::uint32_t longest_chain;
  std::uint32_t has_marker;
};

// The classic algorithm with a thread per key, evicting by atomic exchange. All spans are in device
// memory. build waits for the stream; find only enqueues.
class AtomicTable {
 public:
  AtomicTable(std::span<Key> slots, HashFunctions hashes, BuildLimits limits, cudaStream_t stream)
      : slots_(slots), hashes_(hashes), limits_(limits), stream_(stream) {}

  BuildReport build(std::span<const Key> keys, std::uint64_t seed);
  void find(std::span<const Key> queries, std::span<std::uint8_t> found) const;

 private:
  std::span<Key> slots_;
  HashFunctions hashes_;
  BuildLimits limits_;
  cudaStream_t stream_;
  assay::DeviceBuffer<BuildStatus> device_status_{1};
  assay::Pinned<BuildStatus> status_ = assay::make_pinned<BuildStatus>();
};

}  // namespace cuckoo
