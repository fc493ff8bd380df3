#include "classic/atomic_table.hpp"

#include "classic/chain.hpp"

#include <assay/support/launch.cuh>

namespace cuckoo {
namespace {

constexpr unsigned block_size = 256;

__global__ void insert_keys(const __grid_constant__ HashFunctions hashes, Key* slots,
                            const Key* keys, std::size_t count, std::uint32_t bound,
                            BuildStatus* status) {
  const std::size_t index = assay::thread_index();
  if (index >= count) return;
  if (keys[index] == empty_slot) {
    status->has_marker = 1;
    return;
  }
  const auto exchange = [&](std::uint32_t slot, Key key) { return atomicExch(slots + slot, key); };
  // Once any chain has failed, the others would run to the bound for nothing.
  const auto abandoned = [&](std::uint32_t chain) {
    return chain % 32 == 31 && __ldcv(&status->longest_chain) > bound;
  };
  const std::uint32_t chain = insert_chain(hashes, keys[index], bound, exchange, abandoned);
  // A stale value from L1 is too small at worst, and spares nearly every thread the atomic.
  if (chain > 0 && chain > __ldca(&status->longest_chain)) atomicMax(&status->longest_chain, chain);
}

__global__ void find_keys(const __grid_constant__ HashFunctions hashes, const Key* slots,
                          bool has_marker, const Key* queries, std::size_t count,
                          std::uint8_t* found) {
  const std::size_t index = assay::thread_index();
  if (index < count) found[index] = classic_contains(hashes, slots, has_marker, queries[index]);
}

}  // namespace

BuildReport AtomicTable::build(std::span<const Key> keys, std::uint64_t seed) {
  return build_with_retries(limits_, seed, [&](assay::Random& random) {
    hashes_.redraw(random);
    assay::check_cuda(cudaMemsetAsync(slots_.data(), 0xFF, slots_.size_bytes(), stream_),
                      "clearing the table");
    assay::check_cuda(cudaMemsetAsync(device_status_.data(), 0, sizeof(BuildStatus), stream_),
                      "cudaMemset");
    assay::launch_threads(insert_keys, keys.size(), block_size, stream_, hashes_, slots_.data(),
                          keys.data(), keys.size(), limits_.chain, device_status_.data());
    assay::check_cuda(cudaMemcpyAsync(status_.get(), device_status_.data(), sizeof(BuildStatus),
                                      cudaMemcpyDeviceToHost, stream_),
                      "cudaMemcpy");
    assay::check_cuda(cudaStreamSynchronize(stream_), "building the table");
    return status_->longest_chain;
  });
}

void AtomicTable::find(std::span<const Key> queries, std::span<std::uint8_t> found) const {
  assay::launch_threads(find_keys, queries.size(), block_size, stream_, hashes_, slots_.data(),
                        status_->has_marker != 0, queries.data(), queries.size(), found.data());
}

}  // namespace cuckoo
