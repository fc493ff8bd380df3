#pragma once

#include "bucketed/layout.hpp"

#include <assay/support/host_buffer.hpp>

#include <span>
#include <vector>

namespace cuckoo {

// Sorts the keys by region, and builds each region while it is in cache. For a given seed the
// table is the same whatever the number of threads.
class CpuBucketedTable {
 public:
  // `slots` holds whole buckets, at least one.
  CpuBucketedTable(std::span<Key> slots, std::size_t max_keys, BuildLimits limits, int threads);

  BuildReport build(std::span<const Key> keys, std::uint64_t seed, const PhaseHook& phase = {});
  void find(std::span<const Key> queries, std::span<std::uint8_t> found) const;
  std::size_t directory_bytes() const { return directory_.size() * sizeof(std::uint32_t); }

 private:
  void partition(std::span<const Key> keys);
  bool lay_out_regions();
  std::uint32_t build_regions();
  void find_batch(std::span<const Key> queries, std::uint8_t* found) const;

  std::span<Key> slots_;
  BuildLimits limits_;
  int threads_;
  Layout layout_;
  bool has_marker_ = false;
  std::vector<std::uint32_t> directory_;
  assay::HostBuffer<Key> sorted_;
  std::vector<std::uint32_t> sorted_starts_;  // Of each region, and then the end.
};

}  // namespace cuckoo
