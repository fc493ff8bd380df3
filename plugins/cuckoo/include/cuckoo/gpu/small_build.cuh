// Building a small table takes less time than a few launches, so it is one kernel. Each block reads
// the whole batch, keeps the keys of its region, and builds that. The regions are of equal size.
#pragma once

#include <cuckoo/gpu/fill.cuh>

namespace cuckoo::detail {

// Copies the region's entries to `bin`, as far as there is room, and counts them.
template <class Key, class Value>
__device__ void gather_region(Layout layout, Batch<Key, Value> batch, Entries<Key, Value> bin,
                              std::uint32_t* count, Status* status) {
  constexpr unsigned items = 128 / sizeof(Key);
  const auto size = static_cast<unsigned>(batch.size);
  for (unsigned first = threadIdx.x; first < size; first += items * region_threads) {
    Key keys[items];
#pragma unroll
    for (unsigned item = 0; item < items; ++item)
      keys[item] = batch.keys[min(first + item * region_threads, size - 1)];
    unsigned own = 0;
#pragma unroll
    for (unsigned item = 0; item < items; ++item)
      own |= layout.region(layout.hash(keys[item])) == blockIdx.x ? 1U << item : 0;
    own &= __funnelshift_lc(~0U, 0, (size - first - 1) / region_threads + 1);
    std::uint32_t place = increment(count, __popc(own));
    if (place + __popc(own) > bin.size) return;
    for (; own != 0; own &= own - 1, ++place) {
      const unsigned index = first + lowest(own) * region_threads;
      const Key key = bin.keys[place] = batch.keys[index];
      if constexpr (has_values<Value>) bin.values[place] = batch.values[index];
      if (key != marker<Key>) continue;
      increment(&status->saw_marker);
      if constexpr (has_values<Value>)
        atomicExch(&status->marker_value, same_bits<Word<Value>>(batch.values[index]));
    }
  }
}

// Each block writes its status to the host.
template <class Key, class Value>
__global__ __launch_bounds__(region_threads, 1) void build_small_table(
    View<Key, Value> table, std::uint32_t* directory, Batch<Key, Value> batch,
    Entries<Key, Value> bins, std::uint32_t bin_size, RegionSpace space, Status* statuses) {
  __shared__ Status status;
  __shared__ std::uint32_t count;
  const Layout layout = table.layout;
  const std::uint32_t first = share_of(layout.buckets, blockIdx.x, layout.regions);
  const std::uint32_t end = share_of(layout.buckets, blockIdx.x + 1, layout.regions);
  if (threadIdx.x == 0) {
    status = {};
    count = 0;
    directory[blockIdx.x + 1] = end;
  }
  __syncthreads();
  Entries<Key, Value> bin = bins.from(blockIdx.x * bin_size);
  bin.size = bin_size - Vector<Key>::size;
  gather_region(layout, batch, bin, &count, &status);
  __syncthreads();
  if (count <= bin.size) {
    if (threadIdx.x < Vector<Key>::size) bin.keys[count + threadIdx.x] = marker<Key>;
    const RegionKeys<Key, Value> fresh{{bin.keys, bin.values, count}, count - status.saw_marker};
    __syncthreads();
    build_region(table, first, end - first, fresh, load_keys(bin.keys, 0, count), space,
                 Fill::afresh, &status);
  }
  if (threadIdx.x != 0) return;
  status.overflowed = count > bin.size ? 1 : 0;
  statuses[blockIdx.x] = status;
}

}  // namespace cuckoo::detail
