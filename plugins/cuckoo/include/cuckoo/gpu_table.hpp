// The declaration of GpuTable, which plain C++ can read. Include gpu_table.cuh to use it.
#pragma once

#include <cuckoo/gpu/plan.hpp>
#include <cuckoo/gpu/scratch.hpp>
#include <cuckoo/gpu/status.hpp>
#include <cuckoo/view.hpp>

#include <assay/support/random.hpp>

#include <optional>

namespace cuckoo {

template <class Key, class Value>
struct Editor;

inline constexpr std::size_t least_scratch_limit = 1 << 20;

struct GpuOptions : Options {
  cudaStream_t stream = nullptr;
  // The size of L2, and the most shared memory for a block. 0 asks the GPU; tests give less.
  std::size_t cache_bytes = 0;
  std::size_t shared_bytes = 0;
  // The most bytes of scratch memory. Batches that would need more are taken in pieces.
  std::size_t scratch_limit = SIZE_MAX;
};

// A hash set, or with a Value a hash map, in device memory, as all its spans are. Work goes to one
// stream, which insert, erase, edit and view wait for; find does not. Use a table from one host
// thread at a time.
template <class Key, class Value = NoValue>
class GpuTable {
  static_assert(Storable<Key, Value>, "keys are unsigned, values are numbers, of 4 or 8 bytes");

 public:
  // Rounds `slots` up to whole buckets. Keys can take 99% of them.
  explicit GpuTable(std::size_t slots, GpuOptions options = {});
  // In memory that the caller owns.
  explicit GpuTable(Entries<Key, Value> storage, GpuOptions options = {});

  // Returns how many keys were new. A key that is there keeps its value; of a key's copies in one
  // batch, any may give the value. Throws TableFull.
  std::size_t insert(std::span<const Key> keys, std::span<const Value> values = {});
  // Returns how many keys were there.
  std::size_t erase(std::span<const Key> keys);
  // Writes 1 or 0 for each query and, if `values` is given, its value or 0.
  void find(std::span<const Key> queries, std::span<std::uint8_t> found,
            std::span<Value> values = {});
  // Takes no time: the next operation overwrites the slots. The seed picks a new hash function.
  void clear(std::uint64_t seed = 0);
  View<Key, Value> view();
  // Calls launch_kernels(editor), whose kernels must go to the table's stream or have ended when it
  // returns. They may insert about `new_keys` keys, or fewer. Throws TableFull.
  void edit(std::size_t new_keys, const std::function<void(Editor<Key, Value>)>& launch_kernels);
  // To at least so many slots, in memory of its own. If it fails, the table is as it was.
  void grow(std::size_t slots);

  std::size_t size() const { return stored_ + (view_.has_marker ? 1 : 0); }
  std::size_t capacity() const { return view_.slots.size; }
  Effort effort() const { return effort_; }
  std::size_t directory_bytes() const { return (view_.layout.regions + 1) * sizeof(std::uint32_t); }

  // Scratch memory is allocated when it is first needed, or by these, and kept.
  void reserve_for_insert(std::size_t keys);
  void reserve_for_find(std::size_t queries);
  void reserve_for_edit(std::size_t new_keys);
  std::size_t scratch_bytes() const {
    return scratch_.bytes() + stash_memory_.bytes() + erased_.bytes();
  }

 private:
  using Input = Batch<Key, Value>;

  void prepare();
  void size_regions_for(std::size_t keys);
  void wipe_if_cleared();
  std::size_t scratch_room() const {
    return options_.scratch_limit - scratch_bytes() + scratch_.bytes();
  }

  bool suits_regions(std::size_t keys) const;
  std::size_t partition_bytes(std::size_t length, std::size_t keys) const;
  std::size_t piece_for_regions(std::size_t keys);
  std::optional<Entries<Key, Value>> prepare_small_build(std::size_t keys);
  bool build_if_small(Input batch);
  bool insert_by_region(Input batch, std::size_t keys, detail::Fill fill);
  detail::Status fill_regions(Input batch, std::size_t keys, detail::Fill fill, bool sieve);
  void rebuild_with(Entries<Key, Value> stash, std::size_t keys);

  Entries<Key, Value> stash_for(std::size_t keys, bool for_edit);
  void insert_directly(Input batch);
  detail::Status move_in(Entries<Key, Value> stash);
  void place_left_over(Entries<Key, Value> stash, std::size_t keys);

  detail::QueryPlan plan_queries(std::size_t queries) const;
  void adopt(const detail::Status& status);
  detail::Status* status() const { return &ledger_.data()->status; }
  detail::Status wait_for(detail::Status* status);

  GpuOptions options_;
  detail::Scratch own_storage_{options_.stream};
  View<Key, Value> view_;
  assay::Random random_{0};
  std::uint32_t region_buckets_ = 0;
  assay::DeviceBuffer<std::uint32_t> directory_;
  bool cleared_ = true;     // The slots and the directory then hold nothing of worth.
  std::size_t stored_ = 0;  // In the slots.
  Effort effort_;
  detail::Scratch scratch_{options_.stream};
  detail::Scratch stash_memory_{options_.stream};
  Entries<Key, Value> stash_;                  // Empty between operations,
  assay::DeviceBuffer<std::uint32_t> erased_;  // as these bits are.
  assay::DeviceBuffer<detail::Ledger> ledger_{1};
  assay::Pinned<detail::Reports> reports_ = assay::make_pinned<detail::Reports>();
  bool launches_early_ = false;
  // Otherwise the host must not touch managed memory until it has waited for the stream itself.
  bool may_watch_reports_ = assay::device_attribute(cudaDevAttrConcurrentManagedAccess) != 0;
};

}  // namespace cuckoo
