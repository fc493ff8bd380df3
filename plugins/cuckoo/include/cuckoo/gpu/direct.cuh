// The members of GpuTable that change it a key at a time, at a cost that follows the batch.
#pragma once

#include <cuckoo/gpu/launch.cuh>
#include <cuckoo/gpu/stash.cuh>
#include <cuckoo/gpu_table.hpp>

#include <exception>

namespace cuckoo {

// Even at load 1, under a tenth of all keys find both their buckets full.
template <class Key, class Value>
Entries<Key, Value> GpuTable<Key, Value>::stash_for(std::size_t keys, bool for_edit) {
  using namespace detail;
  const std::size_t most = options_.scratch_limit / 4 / entry_bytes<Key, Value>;
  const std::size_t size = std::min(2 * std::min(keys, capacity() / 8) + 1024, most);
  const std::size_t words = for_edit ? editor_words(capacity(), size) : 0;
  const std::size_t more = (std::max(size, stash_.size) - stash_.size) * entry_bytes<Key, Value> +
                           (std::max(words, erased_.size()) - erased_.size()) * 4 + 512;
  if (size <= stash_.size && words <= erased_.size()) return stash_.first(size);
  if (scratch_bytes() + more > options_.scratch_limit) scratch_ = Scratch(options_.stream);
  if (scratch_bytes() + more > options_.scratch_limit)
    throw std::length_error("an edit needs a scratch_limit of a byte for every 5 slots");
  if (size > stash_.size) {
    stash_ = {};
    stash_ = stash_memory_.entries<Key, Value>(size);
    set_bytes(stash_.keys, 0xFF, size, options_.stream);
  }
  if (words > erased_.size()) {
    erased_ = {};
    erased_ = assay::DeviceBuffer<std::uint32_t>(words);
    set_bytes(erased_.data(), 0, words, options_.stream);
  }
  return stash_.first(size);
}

template <class Key, class Value>
void GpuTable<Key, Value>::insert_directly(Input batch) {
  using namespace detail;
  options_.enter("build");
  wipe_if_cleared();
  const Entries<Key, Value> stash = stash_for(batch.size, false);
  const std::size_t piece = stash.size >= capacity() / 4 ? batch.size : stash.size;
  while (batch.size > 0) {
    const Input part = batch.first(std::min(piece, batch.size));
    launch(insert_where_free<Key, Value>, blocks_for(part.size, direct_threads), direct_threads, 0,
           options_.stream, view_, part, stash, status());
    const Status done = move_in(stash);
    place_left_over(stash, done.left_over);
    if (done.overflowed == 0) batch = batch.from(part.size);
  }
}

// For a stash whose keys have both their buckets full.
template <class Key, class Value>
detail::Status GpuTable<Key, Value>::move_in(Entries<Key, Value> stash) {
  using namespace detail;
  assay::KernelLaunch{blocks_for(stash.size, stash_slots_per_block), direct_threads,
                      options_.stream,
                      launches_early_}(empty_stash<true, Key, Value>, view_, stash, status());
  const Status done = wait_for(status());
  adopt(done);
  return done;
}

// The few keys for which one eviction is not enough go by region. The stash ends up empty.
template <class Key, class Value>
void GpuTable<Key, Value>::place_left_over(Entries<Key, Value> stash, std::size_t keys) {
  using namespace detail;
  if (keys == 0) return;
  const auto empty = [&] { set_bytes(stash.keys, 0xFF, stash.size, options_.stream); };
  try {
    if (keys > capacity() - stored_) throw TableFull(stored_ + keys, capacity());
    const std::size_t total = stored_ + keys;
    const Input rest{stash.keys, stash.values, stash.size};
    if (partition_bytes(rest.size, keys) > scratch_room() ||
        !insert_by_region(rest, keys, Fill::merge_where_new)) {
      // Some regions have taken theirs by now.
      launch(empty_stash<false, Key, Value>, blocks_for(stash.size, stash_slots_per_block),
             direct_threads, 0, options_.stream, view_, stash, status());
      adopt(wait_for(status()));
      rebuild_with(stash, total);
    }
  } catch (...) {
    empty();
    throw;
  }
  empty();
}

template <class Key, class Value>
void GpuTable<Key, Value>::edit(std::size_t new_keys,
                                const std::function<void(Editor<Key, Value>)>& launch_kernels) {
  using namespace detail;
  const cudaStream_t stream = options_.stream;
  effort_ = {};
  wipe_if_cleared();
  const Entries<Key, Value> stash = stash_for(new_keys, true);
  const Editor<Key, Value> editor{view_, stash, erased_.data(), ledger_.data()};
  launch(open_edit<Key, Value>, 1, 1, 0, stream, editor);
  // The kernels may be on another stream.
  assay::check_cuda(cudaStreamSynchronize(stream), "beginning an edit");
  std::exception_ptr thrown;  // What its kernels have done so far must still be settled.
  try {
    launch_kernels(editor);
    assay::check_cuda(cudaGetLastError(), "launching the kernels of an edit");
  } catch (...) {
    thrown = std::current_exception();
  }
  const std::size_t words = editor_words(capacity(), stash.size);
  launch(close_edit<Key, Value>, blocks_for(words, direct_threads), direct_threads, 0, stream,
         editor);
  launch(empty_stash<false, Key, Value>, blocks_for(stash.size, stash_slots_per_block),
         direct_threads, 0, stream, view_, stash, status());
  view_.forget_marker();
  place_left_over(stash, move_in(stash).left_over);
  if (thrown) std::rethrow_exception(thrown);
}

template <class Key, class Value>
void GpuTable<Key, Value>::reserve_for_edit(std::size_t new_keys) {
  stash_for(new_keys, true);
}

}  // namespace cuckoo
