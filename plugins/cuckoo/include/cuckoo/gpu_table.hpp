// The declaration of GpuTable, which plain C++ can read. Include gpu_table.cuh to use it.
#pragma once

#include <cuckoo/gpu/scratch.hpp>
#include <cuckoo/gpu/status.hpp>
#include <cuckoo/view.hpp>

#include <assay/support/random.hpp>

namespace cuckoo {

struct GpuOptions : Options {
  cudaStream_t stream = nullptr;
  // The size of L2, and the most shared memory for a block. 0 asks the GPU; tests give less.
  std::size_t cache_bytes = 0;
  std::size_t shared_bytes = 0;
};

// A hash set, or with a Value a hash map, of a fixed number of slots in device memory. All spans
// are in device memory. Work goes to one stream: insert, erase and view wait for it; find does not.
// Use a table from one host thread at a time.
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

  std::size_t size() const { return stored_ + (view_.has_marker ? 1 : 0); }
  std::size_t capacity() const { return view_.slots.size; }
  Effort effort() const { return effort_; }
  std::size_t directory_bytes() const { return (view_.layout.regions + 1) * sizeof(std::uint32_t); }

  // Scratch memory is allocated when it is first needed, or by these, and kept.
  void reserve_for_insert(std::size_t keys);
  void reserve_for_find(std::size_t queries);
  std::size_t scratch_bytes() const { return scratch_.bytes() + left_over_.bytes(); }

 private:
  using Input = Batch<Key, Value>;

  void prepare();
  void size_regions_for(std::size_t keys);
  void wipe_if_cleared();
  bool suits_regions(std::size_t keys) const;
  bool insert_by_region(Input batch);
  detail::Status fill_regions(Input batch, std::size_t keys, detail::Fill fill, bool sieve);
  Input insert_directly(Input batch, detail::Scratch& room);
  void rebuild_with(Input left_over);
  void adopt(const detail::Status& status);
  std::uint32_t slices_for(std::size_t queries) const;
  detail::Status* zeroed_status();
  detail::Status wait_for(const detail::Status* status);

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
  detail::Scratch left_over_{options_.stream};
  assay::DeviceBuffer<detail::Status> status_{1};
  assay::Pinned<detail::Status> host_status_ = assay::make_pinned<detail::Status>();
};

}  // namespace cuckoo
