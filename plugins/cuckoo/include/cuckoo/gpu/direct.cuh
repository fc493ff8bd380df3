// Insertions that go to device memory a key at a time: for small batches, and for many repeats.
#pragma once

#include <cuckoo/gpu/partition.cuh>
#include <cuckoo/view.hpp>

namespace cuckoo::detail {

inline constexpr unsigned direct_threads = 256;

enum class Claim : std::uint8_t { added, present, full };

// Copies of a key try the same slots in the same order, so only one of them gets a slot.
template <class Key, class Value>
__device__ Claim claim_free_slot(const View<Key, Value>& table, Key key, std::size_t& slot) {
  const BucketPair pair = table.buckets_of(key);
  if (table.has_holes && matches(table.bucket(pair.second), key) != 0) return Claim::present;
#pragma unroll 1
  for (int choice = 0; choice < 2; ++choice) {
    const std::size_t bucket = choice == 0 ? pair.first : pair.second;
    Key held[bucket_slots];  // One reading for both questions, as others are writing.
    load_bucket(table.bucket(bucket), 0, held);
    unsigned free = 0;
    bool present = false;
    for (unsigned index = 0; index < bucket_slots; ++index) {
      free |= held[index] == marker<Key> ? 1U << index : 0;
      present |= held[index] == key;
    }
    if (present) return Claim::present;
    for (; free != 0; free &= free - 1) {
      slot = bucket * bucket_slots + lowest(free);
      const Key old = compare_and_swap(table.slots.keys + slot, marker<Key>, key);
      if (old == marker<Key>) return Claim::added;
      if (old == key) return Claim::present;
    }
  }
  return Claim::full;
}

// Evicts nobody. The keys that find both their buckets full go to `left_over`.
template <class Key, class Value>
__global__ __launch_bounds__(direct_threads) void insert_where_free(View<Key, Value> table,
                                                                    Batch<Key, Value> batch,
                                                                    Entries<Key, Value> left_over,
                                                                    Status* status) {
  __shared__ Key seen[direct_threads];
  seen[threadIdx.x] = marker<Key>;
  const std::size_t index = std::size_t{blockIdx.x} * direct_threads + threadIdx.x;
  const Key key = index < batch.size ? batch.keys[index] : marker<Key>;
  __syncthreads();
  Claim claim = Claim::present;
  std::size_t slot = 0;
  if (key == marker<Key>) {
    if (index < batch.size) note_marker(status, batch.values, index);
  } else if (!just_seen(seen, direct_threads, table.layout.hash(key), key)) {
    claim = claim_free_slot(table, key, slot);
  }
  if (claim == Claim::full) {
    slot = atomicAdd(&status->left_over, 1);
    left_over.keys[slot] = key;
  }
  if constexpr (has_values<Value>) {
    Value* values = claim == Claim::full ? left_over.values : table.slots.values;
    if (claim != Claim::present) values[slot] = batch.values[index];
  }
  add_together(&status->changed, claim == Claim::added);
}

// Copies one entry for each key into `distinct`, which starts as markers and has room to spare.
template <class Key, class Value>
__global__ __launch_bounds__(direct_threads) void collect_distinct(Layout layout,
                                                                   Batch<Key, Value> batch,
                                                                   Entries<Key, Value> distinct,
                                                                   Status* status) {
  const std::size_t index = std::size_t{blockIdx.x} * direct_threads + threadIdx.x;
  bool added = false;
  if (index < batch.size) {
    const Key key = batch.keys[index];
    // Not `first`: these keys come from few regions.
    std::size_t slot = __umul64hi(std::uint64_t{layout.hash(key).second} << 32, distinct.size);
    Key old = marker<Key>;
    while ((old = compare_and_swap(distinct.keys + slot, marker<Key>, key)) != marker<Key> &&
           old != key) {
      slot = slot + 1 < distinct.size ? slot + 1 : 0;
    }
    added = old != key;
    if constexpr (has_values<Value>) {
      if (added) distinct.values[slot] = batch.values[index];
    }
  }
  add_together(&status->left_over, added);
}

}  // namespace cuckoo::detail
