// cuckoo::GpuTable, a hash set or map for any CUDA program. gpu_table.hpp has its interface.
#pragma once

#include <cuckoo/gpu/direct.cuh>
#include <cuckoo/gpu/insertion.cuh>
#include <cuckoo/gpu/queries.cuh>

namespace cuckoo {
namespace detail {

// Quicker than a copy to the host and a memset.
static __global__ void report_status(Status* status, Status* to_host) {
  assay::await_previous_kernel();
  *to_host = *status;
  *status = {};
}

}  // namespace detail

template <class Key, class Value>
GpuTable<Key, Value>::GpuTable(std::size_t slots, GpuOptions options)
    : options_(std::move(options)) {
  view_.slots = own_storage_.entries<Key, Value>(detail::checked_slots(slots));
  prepare();
}

template <class Key, class Value>
GpuTable<Key, Value>::GpuTable(Entries<Key, Value> storage, GpuOptions options)
    : options_(std::move(options)) {
  view_.slots = detail::checked_storage(storage);
  prepare();
}

template <class Key, class Value>
void GpuTable<Key, Value>::prepare() {
  if (options_.scratch_limit < least_scratch_limit)
    throw std::invalid_argument("scratch_limit must be at least 1 MiB");
  launches_early_ = assay::can_launch_early(detail::report_status);
  detail::set_bytes(ledger_.data(), 0, 1, options_.stream);
  if (options_.cache_bytes == 0) {
    options_.cache_bytes = assay::device_attribute(cudaDevAttrL2CacheSize);
  }
  if (options_.shared_bytes == 0) {
    options_.shared_bytes = assay::device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  }
  clear(options_.seed);  // Only a small build makes regions smaller than this does.
  directory_ = assay::DeviceBuffer<std::uint32_t>(
      std::max(view_.layout.regions, detail::most_small_regions) + 1);
  detail::set_bytes(directory_.data(), 0, directory_.size(), options_.stream);
  view_.directory = directory_.data();
}

template <class Key, class Value>
void GpuTable<Key, Value>::size_regions_for(std::size_t keys) {
  region_buckets_ = detail::region_buckets_for<Key, Value>(
      capacity(), keys, options_.shared_bytes - detail::static_shared_bytes);
  view_.layout.divide(capacity(), region_buckets_);
}

template <class Key, class Value>
void GpuTable<Key, Value>::clear(std::uint64_t seed) {
  size_regions_for(0);
  random_ = assay::Random(seed);
  view_.forget(random_.next());
  stored_ = 0;
  cleared_ = true;
}

template <class Key, class Value>
View<Key, Value> GpuTable<Key, Value>::view() {
  wipe_if_cleared();
  assay::check_cuda(cudaStreamSynchronize(options_.stream), "waiting for the table");
  return view_;
}

template <class Key, class Value>
void GpuTable<Key, Value>::wipe_if_cleared() {
  using namespace detail;
  if (!cleared_) return;
  set_bytes(view_.slots.keys, 0xFF, capacity(), options_.stream);
  if constexpr (has_values<Value>) set_bytes(view_.slots.values, 0xFF, capacity(), options_.stream);
  launch(lay_out_evenly, blocks_for(view_.layout.regions + 1, 256), 256, 0, options_.stream,
         view_.layout, directory_.data());
  cleared_ = false;
}

template <class Key, class Value>
void GpuTable<Key, Value>::grow(std::size_t slots) {
  if (slots <= capacity()) return;
  for (detail::Scratch* memory : {&scratch_, &stash_memory_})
    *memory = detail::Scratch(options_.stream);
  stash_ = {};
  erased_ = {};
  GpuTable larger(slots, options_);
  larger.clear(random_.next());  // The old slots are in the order of the old hash function.
  if (!cleared_) detail::insert_slots(view_, larger);
  larger.view_.take_marker_from(view_);
  *this = std::move(larger);
}

template <class Key, class Value>
detail::Status GpuTable<Key, Value>::wait_for(detail::Status* status) {
  assay::KernelLaunch{1, 1, options_.stream, launches_early_}(detail::report_status, status,
                                                              &reports_->status);
  assay::check_cuda(cudaStreamSynchronize(options_.stream), "changing the hash table");
  return reports_->status;
}

template <class Key, class Value>
void GpuTable<Key, Value>::adopt(const detail::Status& status) {
  stored_ += status.changed - status.erased;
  view_.has_holes |= status.erased > 0;
  if (status.longest_chain <= chain_limit) {
    effort_.longest_chain = std::max(effort_.longest_chain, status.longest_chain);
  }
  if (status.saw_marker == 0 || view_.has_marker) return;
  view_.has_marker = true;
  if constexpr (has_values<Value>) {
    using namespace detail;
    view_.marker_value = same_bits<Value>(static_cast<Word<Value>>(status.marker_value));
  }
}

}  // namespace cuckoo
