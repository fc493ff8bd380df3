#pragma once

#include <cuckoo/gpu/claim.cuh>
#include <cuckoo/gpu/status.hpp>

namespace cuckoo {

// Inserts, erases and looks up keys one at a time, from any threads at once. GpuTable::edit gives
// you one to pass to your kernels, by value.
template <class Key, class Value = NoValue>
struct Editor {
  // A key that is there keeps its value.
  __device__ Insertion insert(Key key, Value value = {}) const {
    const detail::Claim claim = claim_for(key);
    if (claim.outcome == Insertion::full) return Insertion::full;
    if (claim.outcome == Insertion::present &&
        !(is_erased(claim.slot) && set_erased(claim.slot, false)))
      return Insertion::present;
    if constexpr (has_values<Value>) value_in(claim.slot) = value;
    return Insertion::added;
  }

  // Returns whether the key was there.
  __device__ bool erase(Key key) const {
    const std::size_t slot = slot_of(key);
    return slot != table.nowhere && set_erased(slot, true);
  }

  __device__ bool contains(Key key) const {
    const std::size_t slot = slot_of(key);
    return slot != table.nowhere && !is_erased(slot);
  }

  // Leaves `value` alone if the key is absent. A key shows before its value does, so do not ask for
  // one that another thread may be inserting.
  __device__ bool find(Key key, Value& value) const requires has_values<Value> {
    const std::size_t slot = slot_of(key);
    if (slot == table.nowhere || is_erased(slot)) return false;
    value = value_in(slot);
    return true;
  }

  // The rest is for the table. An erased key keeps its slot until the edit ends, since another key
  // there could be inserted twice. The stash's slots follow the table's, and the marker's is last.

  View<Key, Value> table;
  Entries<Key, Value> stash;
  std::uint32_t* erased;  // A bit for each slot.
  detail::Ledger* ledger;

  __device__ std::size_t marker_slot() const { return table.slots.size + stash.size; }

  __device__ Value& value_in(std::size_t slot) const {
    if (slot == marker_slot()) return *reinterpret_cast<Value*>(&ledger->status.marker_value);
    return slot < table.slots.size ? table.slots.values[slot]
                                   : stash.values[slot - table.slots.size];
  }

  __device__ bool is_erased(std::size_t slot) const {
    return (__ldcg(erased + slot / 32) >> slot % 32 & 1) != 0;
  }

  // Returns whether that changed it.
  __device__ bool set_erased(std::size_t slot, bool wanted) const {
    const std::uint32_t bit = 1U << slot % 32;
    std::uint32_t* word = erased + slot / 32;
    return wanted ? (atomicOr(word, bit) & bit) == 0 : (atomicAnd(word, ~bit) & bit) != 0;
  }

  __device__ detail::Claim claim_for(Key key) const {
    if (key == marker<Key>) return {Insertion::present, marker_slot()};
    detail::Claim claim = detail::claim_free_slot(table, key);
    if (claim.outcome == Insertion::added) count_added();
    if (claim.outcome != Insertion::full) return claim;
    claim = detail::search_stash<true>(table.layout, stash.keys, stash.size, key);
    return {claim.outcome, table.slots.size + claim.slot};
  }

  __device__ std::size_t slot_of(Key key) const {
    if (key == marker<Key>) return marker_slot();
    const std::size_t slot = table.slot_of(key);
    if (slot != table.nowhere || !table.may_have_overflowed(table.buckets_of(key).first))
      return slot;
    const detail::Claim claim =
        detail::search_stash<false>(table.layout, stash.keys, stash.size, key);
    return claim.outcome == Insertion::present ? table.slots.size + claim.slot : table.nowhere;
  }

  // One lane counts for all that have come here together.
  __device__ void count_added() const {
    unsigned lane;
    unsigned multiprocessor;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    asm("mov.u32 %0, %%smid;" : "=r"(multiprocessor));
    const unsigned together = __activemask();
    if (lane == detail::lowest(together))
      atomicAdd(&ledger->added[multiprocessor % detail::Ledger::counters].count, __popc(together));
  }
};

}  // namespace cuckoo
