#include "bucketed/cuda_table.hpp"

#include "bucketed/build_regions.cuh"
#include "bucketed/lookup.cuh"
#include "bucketed/partition.cuh"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cuckoo {
namespace {

using assay::check_cuda;

constexpr int static_shared_bytes = 1024;  // Ample for what the kernels declare themselves.
constexpr unsigned max_tile = partition_max_threads * partition_keys_per_thread;

// 64 KiB where there is room, which lets two blocks share a multiprocessor of an H100.
std::uint32_t region_buckets_for(std::uint32_t shared_bytes) {
  return RegionSpace(1024).bytes() <= shared_bytes ? 1024 : 512;
}

// Eight standard deviations above the mean, in whole cache lines.
std::uint32_t bin_capacity_for(std::size_t keys, std::uint32_t regions) {
  const double mean = static_cast<double>(keys) / regions;
  return (static_cast<std::uint32_t>(mean + 8 * std::sqrt(mean)) / 32 + 2) * 32;
}

template <class Kernel>
void allow_shared_memory(Kernel kernel, std::uint32_t bytes) {
  check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  static_cast<int>(bytes)),
             "reserving shared memory");
}

}  // namespace

CudaBucketedTable::CudaBucketedTable(std::span<Key> slots, std::size_t max_keys, BuildLimits limits,
                                     cudaStream_t stream, int shared_bytes)
    : slots_(slots),
      max_keys_(max_keys),
      limits_(limits),
      stream_(stream),
      shared_bytes_(shared_bytes - static_shared_bytes),
      region_buckets_(region_buckets_for(shared_bytes_)),
      layout_(Layout::of(slots.size(), region_buckets_)),
      bin_capacity_(bin_capacity_for(max_keys, layout_.regions)),
      directory_(layout_.regions + 1),
      bin_sizes_(layout_.regions),
      bins_(std::size_t{layout_.regions} * bin_capacity_ + max_tile) {
  const auto most = assay::device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  allow_shared_memory(partition_keys, most - static_shared_bytes);
  allow_shared_memory(fill_regions, most - static_shared_bytes);
}

BuildReport CudaBucketedTable::build(std::span<const Key> keys, std::uint64_t seed,
                                     const PhaseHook& phase) {
  if (keys.size() > max_keys_) throw std::length_error("more keys than the table was made for");
  return build_with_retries(limits_, seed, [&](assay::Random& random) {
    layout_.seed = random.next32();
    if (phase) phase("partition");
    BuildStatus* status = status_.cleared(stream_);
    partition(keys, status);
    if (phase) phase("build");
    build_regions(status);
    status_.fetch(stream_);
    return status_.longest_chain();
  });
}

void CudaBucketedTable::partition(std::span<const Key> keys, BuildStatus* status) {
  check_cuda(cudaMemsetAsync(bin_sizes_.data(), 0, bin_sizes_.bytes(), stream_), "cudaMemset");
  // With many regions a large tile keeps the runs long; with few, two blocks overlap their phases.
  const bool large = layout_.regions > 2048 && shared_bytes_ >= 2 * max_tile * sizeof(Key);
  const unsigned threads = large ? partition_max_threads : partition_max_threads / 2;
  const unsigned tile = threads * partition_keys_per_thread;
  const auto blocks = static_cast<unsigned>(keys.size() / tile + 1);
  // If shared memory cannot count all regions at once, the keys are read once per window of them.
  const std::uint32_t widest = (shared_bytes_ / sizeof(Key) - tile) / 2;
  for (std::uint32_t first = 0; first < layout_.regions; first += widest) {
    const std::uint32_t window = std::min(widest, layout_.regions - first);
    partition_keys<<<blocks, threads, (tile + 2 * window) * sizeof(Key), stream_>>>(
        layout_, keys.data(), keys.size(), first, window,
        {bins_.data(), bin_sizes_.data(), bin_capacity_}, status);
    check_cuda(cudaGetLastError(), "launching the partition");
  }
}

void CudaBucketedTable::build_regions(BuildStatus* status) {
  const Bins bins{bins_.data(), bin_sizes_.data(), bin_capacity_};
  const RegionSpace space(region_buckets_);
  lay_out_regions<<<1, region_threads, 0, stream_>>>(layout_, bins, directory_.data(),
                                                     limits_.chain, status);
  fill_regions<<<layout_.regions, region_threads, space.bytes(), stream_>>>(
      layout_, bins, directory_.data(), space, reinterpret_cast<uint4*>(slots_.data()),
      limits_.chain, status);
}

void CudaBucketedTable::find(std::span<const Key> queries, std::span<std::uint8_t> found) const {
  const auto blocks = static_cast<unsigned>(queries.size() / lookup_threads + 1);
  find_in_buckets<<<blocks, lookup_threads, 0, stream_>>>(
      layout_, directory_.data(), reinterpret_cast<const uint4*>(slots_.data()),
      status_.has_marker(), queries.data(), queries.size(), found.data());
  check_cuda(cudaGetLastError(), "launching the lookup");
}

}  // namespace cuckoo
