#pragma once

#include "classic/device_status.hpp"
#include "classic/hashes.hpp"
#include "classic/table.hpp"

#include <span>

namespace cuckoo {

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
  DeviceStatus status_;
};

}  // namespace cuckoo
