// The kernels of insertions that go to device memory a key at a time, and of edits.
#pragma once

#include <cuckoo/editor.cuh>
#include <cuckoo/gpu/partition.cuh>

#include <assay/support/early_launch.cuh>
#include <assay/support/launch.cuh>

namespace cuckoo::detail {

inline constexpr unsigned direct_threads = 256;

// The keys that find both their buckets full go to the stash.
template <class Key, class Value>
__global__ __launch_bounds__(direct_threads) void insert_where_free(View<Key, Value> table,
                                                                    Batch<Key, Value> batch,
                                                                    Entries<Key, Value> stash,
                                                                    Status* status) {
  __shared__ Key seen[direct_threads];
  seen[threadIdx.x] = marker<Key>;
  assay::await_previous_kernel();
  const std::size_t index = assay::thread_index();
  const Key key = index < batch.size ? batch.keys[index] : marker<Key>;
  __syncthreads();
  Claim claim{Insertion::present, 0};
  if (key == marker<Key>) {
    if (index < batch.size) note_marker(status, batch.values, index);
  } else if (!just_seen(seen, direct_threads, table.layout.hash(key), key)) {
    claim = claim_free_slot(table, key);
  }
  const bool is_stashed = claim.outcome == Insertion::full;
  if (is_stashed) claim = search_stash<true>(table.layout, stash.keys, stash.size, key);
  if (claim.outcome == Insertion::full) status->overflowed = 1;
  if constexpr (has_values<Value>) {
    if (claim.outcome == Insertion::added)
      (is_stashed ? stash.values : table.slots.values)[claim.slot] = batch.values[index];
  }
  add_together(&status->changed, claim.outcome == Insertion::added && !is_stashed);
}

// Frees a slot in one of a key's full buckets, by moving its occupant to that key's other bucket.
// It needs no lock: whoever claims the new slot has the old one, and a key that has just been put
// in an old one has nowhere to go.
template <class Key, class Value>
__device__ Claim move_one_aside(const View<Key, Value>& table, Key key) {
  constexpr unsigned together = 4;  // Occupants whose other buckets are looked at in one go.
  const BucketPair pair = table.buckets_of(key);
  const std::uint32_t start = victim(static_cast<std::uint32_t>(key), 0) / together * together;
#pragma unroll 1
  for (unsigned tried = 0; tried < 2 * bucket_slots; tried += together) {
    const std::uint32_t bucket = tried < bucket_slots ? pair.first : pair.second;
    const std::size_t first = std::size_t{bucket} * bucket_slots + (start + tried) % bucket_slots;
    unsigned promising = 0;
#pragma unroll
    for (unsigned index = 0; index < together; ++index) {
      const Key last = table.bucket(
          table.buckets_of(table.slots.keys[first + index]).other_than(bucket))[bucket_slots - 1];
      promising |= table.has_holes || last == marker<Key> ? 1U << index : 0;
    }
    for (; promising != 0; promising &= promising - 1) {
      const std::size_t slot = first + lowest(promising);
      const Key occupant = table.slots.keys[slot];
      const Claim moved = claim_in_bucket(table.slots.keys,
                                          table.buckets_of(occupant).other_than(bucket), occupant);
      if (moved.outcome != Insertion::added) continue;
      if constexpr (has_values<Value>) table.slots.values[moved.slot] = table.slots.values[slot];
      table.slots.keys[slot] = key;
      return {Insertion::added, slot};
    }
  }
  return {Insertion::full, 0};
}

inline constexpr unsigned stash_slots_per_block = 8 * direct_threads;

// Takes the stash's keys to the table where it can. Only if every key's buckets are known to be
// full may it evict. Most slots are free, so a block first lists those that are not.
template <bool Evicts, class Key, class Value>
__global__ __launch_bounds__(direct_threads) void empty_stash(View<Key, Value> table,
                                                              Entries<Key, Value> stash,
                                                              Status* status) {
  __shared__ std::uint16_t taken[stash_slots_per_block];
  __shared__ std::uint32_t count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  stash = stash.from(std::size_t{blockIdx.x} * stash_slots_per_block);
  assay::await_previous_kernel();
  unsigned own = 0;
#pragma unroll
  for (unsigned item = 0; item < stash_slots_per_block / direct_threads; ++item) {
    const unsigned index = item * direct_threads + threadIdx.x;
    own |= index < stash.size && stash.keys[index] != marker<Key> ? 1U << item : 0;
  }
  for (; own != 0; own &= own - 1)
    taken[increment(&count)] = lowest(own) * direct_threads + threadIdx.x;
  __syncthreads();

  std::uint32_t added = 0;
  // Spread over the warps, since each waits for its slowest lane.
  for (unsigned next = threadIdx.x % 32 * (direct_threads / 32) + threadIdx.x / 32; next < count;
       next += direct_threads) {
    const unsigned index = taken[next];
    const Key key = stash.keys[index];
    const Claim claim = Evicts ? move_one_aside(table, key) : claim_free_slot(table, key);
    if (claim.outcome == Insertion::full) {
      if (Evicts) atomicAdd(&status->left_over, 1);
      continue;
    }
    stash.keys[index] = marker<Key>;
    if (claim.outcome == Insertion::present) continue;
    if constexpr (has_values<Value>) table.slots.values[claim.slot] = stash.values[index];
    ++added;
  }
  if (Evicts && threadIdx.x == 0 && count > 0) status->longest_chain = 1;
  add_together(&status->changed, added);
}

inline std::size_t editor_words(std::size_t slots, std::size_t stash_slots) {
  return (slots + stash_slots) / 32 + 1;
}

// An absent marker counts as erased.
template <class Key, class Value>
__global__ void open_edit(Editor<Key, Value> editor) {
  if (!editor.table.has_marker) editor.set_erased(editor.marker_slot(), true);
  if constexpr (has_values<Value>)
    editor.value_in(editor.marker_slot()) = editor.table.marker_value;
}

// A thread for each word of bits frees the slots that were erased, and clears the word.
template <class Key, class Value>
__global__ __launch_bounds__(direct_threads) void close_edit(Editor<Key, Value> editor) {
  const std::size_t index = assay::thread_index();
  const std::size_t slots = editor.table.slots.size;
  const std::size_t last = editor.marker_slot();
  Status& status = editor.ledger->status;
  std::uint32_t bits = index <= last / 32 ? editor.erased[index] : 0;
  if (bits != 0) editor.erased[index] = 0;
  if (index == last / 32) {
    status.saw_marker = ~bits >> last % 32 & 1;
    bits &= ~(1U << last % 32);
  }
  std::uint32_t freed = 0;
  for (; bits != 0; bits &= bits - 1) {
    const std::size_t slot = index * 32 + lowest(bits);
    (slot < slots ? editor.table.slots.keys[slot] : editor.stash.keys[slot - slots]) = marker<Key>;
    freed += slot < slots ? 1 : 0;
  }
  add_together(&status.erased, freed);
  if (index < Ledger::counters)
    atomicAdd(&status.changed, atomicExch(&editor.ledger->added[index].count, 0));
}

}  // namespace cuckoo::detail
