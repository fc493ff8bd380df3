// A GpuTable that is changed as users' kernels would change it, with a thread for each key.
#pragma once

#include <cuckoo/gpu_table.hpp>

namespace cuckoo {

template <class Key, class Value>
class EditedTable : public GpuTable<Key, Value> {
 public:
  template <class Storage>
  EditedTable(Storage storage, const GpuOptions& options)
      : GpuTable<Key, Value>(storage, options), options_(options) {}

  std::size_t insert(std::span<const Key> keys, std::span<const Value> values = {});
  std::size_t erase(std::span<const Key> keys);
  void reserve_for_insert(std::size_t keys) { this->reserve_for_edit(keys); }

 private:
  GpuOptions options_;
  assay::Pinned<bool> was_full_ = assay::make_pinned<bool>();
};

}  // namespace cuckoo
