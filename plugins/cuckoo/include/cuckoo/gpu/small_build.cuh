// Building a small table is all latency, so it takes two kernels and nothing else: one deals the
// keys out to regions of equal size, and one builds those and reports straight to the host.
#pragma once

#include <cuckoo/gpu/fill.cuh>

#include <assay/support/early_launch.cuh>

#include <atomic>
#include <chrono>

namespace cuckoo::detail {

inline constexpr unsigned dealt_per_thread = 4;
inline constexpr unsigned dealt_per_block = dealt_per_thread * most_small_regions;

template <class Key, class Value>
struct SmallBins {
  Entries<Key, Value> entries;
  std::uint32_t capacity;  // Of each, in whole vectors.
  Ledger* ledger;          // With their sizes.

  __device__ Entries<Key, Value> of(std::uint32_t region) const {
    return entries.from(region * capacity);
  }
};

// A block has a thread for each region.
template <class Key, class Value>
__global__ __launch_bounds__(most_small_regions) void deal_to_regions(Layout layout,
                                                                      Batch<Key, Value> batch,
                                                                      SmallBins<Key, Value> bins) {
  __shared__ std::uint32_t counts[most_small_regions];
  assay::await_previous_kernel();
  batch = batch.from(blockIdx.x * dealt_per_block);
  const auto index = [](unsigned item) { return item * most_small_regions + threadIdx.x; };
  Key keys[dealt_per_thread];
  Value values[dealt_per_thread]{};
  for (unsigned item = 0; item < dealt_per_thread; ++item) {
    keys[item] = index(item) < batch.size ? batch.keys[index(item)] : marker<Key>;
    if constexpr (has_values<Value>) {
      if (index(item) < batch.size) values[item] = batch.values[index(item)];
    }
  }
  counts[threadIdx.x] = 0;
  __syncthreads();
  std::uint32_t regions[dealt_per_thread];
  std::uint32_t ranks[dealt_per_thread]{};
  for (unsigned item = 0; item < dealt_per_thread; ++item) {
    regions[item] = layout.region(layout.hash(keys[item]));
    if (keys[item] != marker<Key>) {
      ranks[item] = increment(counts + regions[item]);
    } else if (index(item) < batch.size) {
      note_marker(&bins.ledger->status, batch.values, index(item));
    }
  }
  __syncthreads();
  if (counts[threadIdx.x] > 0)
    counts[threadIdx.x] =
        increment(&bins.ledger->bin_sizes[threadIdx.x].count, counts[threadIdx.x]);
  __syncthreads();
  for (unsigned item = 0; item < dealt_per_thread; ++item) {
    const std::uint32_t place = counts[regions[item]] + ranks[item];
    if (keys[item] == marker<Key> || place >= bins.capacity) continue;
    bins.of(regions[item]).keys[place] = keys[item];
    if constexpr (has_values<Value>) bins.of(regions[item]).values[place] = values[item];
  }
}

template <class Key, class Value>
__global__ __launch_bounds__(region_threads, 2) void build_small_table(View<Key, Value> table,
                                                                       std::uint32_t* directory,
                                                                       SmallBins<Key, Value> bins,
                                                                       RegionSpace space,
                                                                       Reports* reports) {
  __shared__ Status status;
  const Layout layout = table.layout;
  const std::uint32_t first = blockIdx.x * layout.buckets / layout.regions;
  const std::uint32_t end = (blockIdx.x + 1) * layout.buckets / layout.regions;
  const Entries<Key, Value> bin = bins.of(blockIdx.x);
  std::uint32_t& size = bins.ledger->bin_sizes[blockIdx.x].count;
  assay::await_previous_kernel();
  const std::uint32_t count = size;
  const Status dealt = blockIdx.x == 0 ? bins.ledger->status : Status{};
  const Vector<Key> first_keys = load_keys(bin.keys, 0, bins.capacity);
  if (threadIdx.x == 0) {
    status = {};
    directory[blockIdx.x + 1] = end;
  }
  if (count <= bins.capacity) {
    build_region<true>(table, first, end - first, {{bin.keys, bin.values, count}, count},
                       first_keys, space, Fill::afresh, &status);
  }
  __syncthreads();
  if (threadIdx.x != 0) return;
  size = 0;
  if (dealt.saw_marker != 0) {
    reports->status = dealt;
    bins.ledger->status = {};
    __threadfence_system();
  }
  const Reports::Region report{
      static_cast<std::uint32_t>(status.changed),
      1 + (count > bins.capacity ? chain_limit + 1 : status.longest_chain)};
  __threadfence();  // Once the host has all reports, it may let other streams read the table.
  *reinterpret_cast<volatile std::uint64_t*>(&reports->of_region[blockIdx.x]) =
      same_bits<std::uint64_t>(report);
}

// Watching for them is quicker than waiting for the stream, unless that has other work first.
inline bool have_come(std::span<Reports::Region> reports) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  for (Reports::Region& report : reports) {
    while (std::atomic_ref(report.longest_chain).load(std::memory_order_acquire) == 0) {
      if (std::chrono::steady_clock::now() > deadline) return false;
    }
  }
  return true;
}

}  // namespace cuckoo::detail
