#include "bucketed/edited_table.hpp"

#include <cuckoo/gpu_table.cuh>

namespace cuckoo {
namespace {

template <class Key, class Value>
__global__ void insert_each(Editor<Key, Value> table, Batch<Key, Value> batch, bool* was_full) {
  const std::size_t index = assay::thread_index();
  if (index >= batch.size) return;
  Value value{};
  if constexpr (has_values<Value>) value = batch.values[index];
  if (table.insert(batch.keys[index], value) == Insertion::full) *was_full = true;
}

template <class Key, class Value>
__global__ void erase_each(Editor<Key, Value> table, const Key* keys, std::size_t count) {
  if (assay::thread_index() < count) table.erase(keys[assay::thread_index()]);
}

}  // namespace

template <class Key, class Value>
std::size_t EditedTable<Key, Value>::insert(std::span<const Key> keys,
                                            std::span<const Value> values) {
  const auto batch = detail::checked_batch(keys, values);
  const std::size_t before = this->size();
  options_.enter("build");
  do {
    *was_full_ = false;
    this->edit(keys.size(), [&](Editor<Key, Value> editor) {
      assay::launch_threads(insert_each<Key, Value>, keys.size(), 256, options_.stream, editor,
                            batch, was_full_.get());
    });
  } while (*was_full_);  // Under a scratch limit, the stash may fill before the table does.
  return this->size() - before;
}

template <class Key, class Value>
std::size_t EditedTable<Key, Value>::erase(std::span<const Key> keys) {
  const std::size_t before = this->size();
  this->edit(0, [&](Editor<Key, Value> editor) {
    assay::launch_threads(erase_each<Key, Value>, keys.size(), 256, options_.stream, editor,
                          keys.data(), keys.size());
  });
  return before - this->size();
}

template class GpuTable<std::uint32_t>;
template class GpuTable<std::uint64_t>;
template class GpuTable<std::uint32_t, std::uint32_t>;
template class GpuTable<std::uint64_t, std::uint64_t>;
template class EditedTable<std::uint32_t, NoValue>;
template class EditedTable<std::uint64_t, NoValue>;
template class EditedTable<std::uint32_t, std::uint32_t>;
template class EditedTable<std::uint64_t, std::uint64_t>;

}  // namespace cuckoo
