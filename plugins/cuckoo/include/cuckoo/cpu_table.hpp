// cuckoo::CpuTable, which is GpuTable for host memory. Compile with OpenMP to use several threads.
#pragma once

#include <cuckoo/cpu/partition.hpp>
#include <cuckoo/cpu/probe.hpp>

#include <assay/support/random.hpp>

namespace cuckoo {

struct CpuOptions : Options {
  int threads = 1;  // For find and large insertions. The slots come out the same with any number.
};

// gpu_table.hpp describes the members.
template <class Key, class Value = NoValue>
class CpuTable {
  static_assert(Storable<Key, Value>, "keys are unsigned, values are numbers, of 4 or 8 bytes");

 public:
  explicit CpuTable(std::size_t slots, CpuOptions options = {}) : options_(std::move(options)) {
    prepare(own_storage_.at_least(detail::checked_slots(slots)));
  }
  explicit CpuTable(Entries<Key, Value> storage, CpuOptions options = {})
      : options_(std::move(options)) {
    prepare(detail::checked_storage(storage));
  }

  std::size_t insert(std::span<const Key> keys, std::span<const Value> values = {});
  std::size_t erase(std::span<const Key> keys);
  void find(std::span<const Key> queries, std::span<std::uint8_t> found,
            std::span<Value> values = {});
  void clear(std::uint64_t seed = 0);
  View<Key, Value> view();
  void grow(std::size_t slots);

  std::size_t size() const { return stored_ + (view_.has_marker ? 1 : 0); }
  std::size_t capacity() const { return view_.slots.size; }
  Effort effort() const { return effort_; }
  std::size_t directory_bytes() const { return directory_.size() * sizeof(std::uint32_t); }

  void reserve_for_insert(std::size_t keys) { scratch_.at_least(keys); }
  void reserve_for_find(std::size_t /*queries*/) {}
  std::size_t scratch_bytes() const { return scratch_.bytes(); }

 private:
  using Input = Batch<Key, Value>;
  using Entry = detail::Entry<Key, Value>;

  void prepare(Entries<Key, Value> storage);
  // Both return the keys that found no place, in `room`. In a rebuild, markers are gaps.
  Input insert_by_region(Input batch, Entries<Key, Value> room, bool is_rebuild);
  Input insert_directly(Input batch, Entries<Key, Value> room);
  void rebuild_with(Input left_over);
  void adopt_marker(Entry entry);

  CpuOptions options_;
  detail::HostEntries<Key, Value> own_storage_;
  View<Key, Value> view_;
  assay::Random random_{0};
  std::vector<std::uint32_t> directory_;
  bool cleared_ = true;     // The slots and the directory then hold nothing of worth.
  std::size_t stored_ = 0;  // In the slots.
  Effort effort_;
  detail::HostEntries<Key, Value> scratch_;
};

template <class Key, class Value>
void CpuTable<Key, Value>::prepare(Entries<Key, Value> storage) {
  options_.threads = std::max(options_.threads, 1);
  view_.slots = storage;
  view_.layout.divide(storage.size, entry_bytes<Key, Value> == 4 ? 4096 : 1024);  // To fit any L2.
  directory_.resize(view_.layout.regions + 1);
  view_.directory = directory_.data();
  clear(options_.seed);
}

template <class Key, class Value>
void CpuTable<Key, Value>::clear(std::uint64_t seed) {
  random_ = assay::Random(seed);
  view_.forget(random_.next());
  stored_ = 0;
  cleared_ = true;
}

template <class Key, class Value>
View<Key, Value> CpuTable<Key, Value>::view() {
  if (cleared_) insert_by_region({}, {}, false);
  return view_;
}

template <class Key, class Value>
std::size_t CpuTable<Key, Value>::insert(std::span<const Key> keys, std::span<const Value> values) {
  const Input batch = detail::checked_batch(keys, values);
  const std::size_t before = size();
  effort_ = {};
  const Entries<Key, Value> room = scratch_.at_least(batch.size);
  const bool by_region = cleared_ || batch.size > capacity() / 8;
  rebuild_with(by_region ? insert_by_region(batch, room, false) : insert_directly(batch, room));
  return size() - before;
}

template <class Key, class Value>
void CpuTable<Key, Value>::grow(std::size_t slots) {
  if (slots <= capacity()) return;
  CpuTable larger(slots, options_);
  if (!cleared_) detail::insert_slots(view_, larger);
  larger.view_.take_marker_from(view_);
  *this = std::move(larger);
}

template <class Key, class Value>
void CpuTable<Key, Value>::adopt_marker(Entry entry) {
  if (!view_.has_marker) view_.marker_value = entry.value;
  view_.has_marker = true;
}

template <class Key, class Value>
auto CpuTable<Key, Value>::insert_by_region(Input batch, Entries<Key, Value> room, bool is_rebuild)
    -> Input {
  using namespace detail;
  const Layout layout = view_.layout;
  if (batch.size > 0) options_.enter("partition");
  const std::vector<std::size_t> starts = sort_by_region(batch, layout, options_.threads, room);
  if (!is_rebuild && starts.back() < batch.size) adopt_marker(entry_at(room, starts.back()));
  std::vector<std::size_t> ends(layout.regions);  // Of each region's keys that are left over.
  if (batch.size > 0) options_.enter("build");
  if (cleared_) lay_out(layout, starts, directory_);

  std::size_t added = 0;
  std::uint32_t longest = effort_.longest_chain;
#pragma omp parallel for num_threads(options_.threads) if (layout.regions > 1) schedule(dynamic) \
    firstprivate(layout, room) reduction(+ : added) reduction(max : longest)
  for (std::uint32_t region = 0; region < layout.regions; ++region) {
    const std::uint32_t first = directory_[region];
    const std::uint32_t buckets = directory_[region + 1] - first;
    std::size_t left = starts[region];
    std::size_t end = starts[region + 1];
    if (cleared_) {
      const auto slots = view_.slots.from(std::size_t{first} * bucket_slots)
                             .first(std::size_t{buckets} * bucket_slots);
      wipe(slots);
      const FirstFill fill = fill_first_buckets(layout, slots, room.first(end).from(left));
      added += fill.added;
      end = left + fill.left;
    }
    Inserter<Key, Value> inserter(view_);
    for (std::size_t index = left; index < end; ++index) {
      const Entry entry = entry_at(room, index);
      const BucketPair pair = layout.in_region(layout.hash(entry.key), buckets);
      if (!inserter.add(entry, {first + pair.first, first + pair.second})) put(room, left++, entry);
    }
    ends[region] = left;
    added += inserter.added();
    longest = std::max(longest, inserter.longest_chain());
  }
  cleared_ = false;
  stored_ += added;
  effort_.longest_chain = longest;

  std::size_t left = 0;
  for (std::uint32_t region = 0; region < layout.regions; ++region) {
    for (std::size_t index = starts[region]; index < ends[region]; ++index) {
      put(room, left++, entry_at(room, index));
    }
  }
  return {room.keys, room.values, left};
}

template <class Key, class Value>
auto CpuTable<Key, Value>::insert_directly(Input batch, Entries<Key, Value> room) -> Input {
  using namespace detail;
  options_.enter("build");
  Inserter<Key, Value> inserter(view_);
  std::size_t left = 0;
  pipelined(
      batch.size,
      [&](std::size_t index) {
        prefetch_bucket(view_.bucket(view_.buckets_of(batch.keys[index]).first));
      },
      [&](std::size_t index) {
        const Entry entry = entry_at(batch, index);
        if (entry.key == marker<Key>) {
          adopt_marker(entry);
        } else if (!inserter.add(entry, view_.buckets_of(entry.key))) {
          put(room, left++, entry);
        }
      });
  stored_ += inserter.added();
  effort_.longest_chain = inserter.longest_chain();
  return {room.keys, room.values, left};
}

// Lays the table out anew for its own keys and these, none of which it has. The batch for that is a
// copy of the slots and then the new keys, so a failure can be undone by copying back.
template <class Key, class Value>
void CpuTable<Key, Value>::rebuild_with(Input left_over) {
  using namespace detail;
  if (left_over.size == 0) return;
  std::vector<Entry> fresh(left_over.size);
  for (std::size_t index = 0; index < fresh.size(); ++index)
    fresh[index] = entry_at(left_over, index);
  std::sort(fresh.begin(), fresh.end(), [](Entry a, Entry b) { return a.key < b.key; });
  fresh.erase(
      std::unique(fresh.begin(), fresh.end(), [](Entry a, Entry b) { return a.key == b.key; }),
      fresh.end());
  const std::size_t slots = capacity();
  const std::size_t keys = stored_ + fresh.size();
  if (keys > slots) throw TableFull(keys, slots);

  HostEntries<Key, Value> copy;
  const Entries<Key, Value> all = copy.at_least(slots + fresh.size());
  const Entries<Key, Value> room = scratch_.at_least(all.size);
  for (std::size_t index = 0; index < all.size; ++index) {
    put(all, index, index < slots ? entry_at(view_.slots, index) : fresh[index - slots]);
  }
  const View<Key, Value> old_view = view_;
  const std::vector<std::uint32_t> old_directory = directory_;
  while (effort_.rebuilds < options_.rebuilds) {
    ++effort_.rebuilds;
    view_.layout.seed = random_.next();
    view_.has_holes = false;
    stored_ = 0;
    cleared_ = true;
    if (insert_by_region({all.keys, all.values, all.size}, room, true).size == 0) return;
  }
  view_ = old_view;
  stored_ = keys - fresh.size();
  std::copy(old_directory.begin(), old_directory.end(), directory_.begin());
  for (std::size_t index = 0; index < slots; ++index) put(view_.slots, index, entry_at(all, index));
  throw TableFull(keys, slots);
}

template <class Key, class Value>
void CpuTable<Key, Value>::find(std::span<const Key> queries, std::span<std::uint8_t> found,
                                std::span<Value> values) {
  using namespace detail;
  check_same_size(queries.size(), found.size(), "flags");
  if (!values.empty()) check_same_size(queries.size(), values.size(), "values");
  const View<Key, Value> table = view();
  const bool with_values = has_values<Value> && !values.empty();
#pragma omp parallel for num_threads(options_.threads) if (queries.size() > 4 * block_keys)
  for (std::size_t begin = 0; begin < queries.size(); begin += block_keys) {
    answer_block(table, block_at(queries, begin), &found[begin],
                 with_values ? &values[begin] : nullptr);
  }
}

template <class Key, class Value>
std::size_t CpuTable<Key, Value>::erase(std::span<const Key> keys) {
  using namespace detail;
  const std::size_t before = size();
  for (std::size_t begin = 0; begin < keys.size(); begin += block_keys) {
    const auto batch = block_at(keys, begin);
    const auto slots = locate_block(view(), batch);
    for (std::size_t index = 0; index < batch.size(); ++index) {
      if (batch[index] == marker<Key>) {
        view_.forget_marker();
      } else if (slots[index] != view_.nowhere &&
                 std::exchange(view_.slots.keys[slots[index]], marker<Key>) == batch[index]) {
        --stored_;
        view_.has_holes = true;
      }
    }
  }
  return before - size();
}

}  // namespace cuckoo
