#include "peers/adapter.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

namespace cuckoo {

template <class Key, class Value>
struct Chosen<Library::abseil, Key, Value> {
  using Set = absl::flat_hash_set<Key, absl::Hash<Key>, std::equal_to<>, HugePages<Key>>;
  using Map = absl::flat_hash_map<Key, Value, absl::Hash<Key>, std::equal_to<>,
                                  HugePages<std::pair<const Key, Value>>>;

  // It fills 7/8 of its slots. If reserve() ran out of memory, the table could not be destroyed.
  Chosen(std::size_t keys, HugePages<Key> allocator)
      : table(keys == 0 ? 0 : keys + (keys - 1) / 7, allocator) {}
  std::size_t capacity() const { return table.capacity(); }

  std::conditional_t<has_values<Value>, Map, Set> table;
};

template struct Peers<Library::abseil, std::uint32_t, NoValue>;
template struct Peers<Library::abseil, std::uint64_t, NoValue>;
template struct Peers<Library::abseil, std::uint32_t, std::uint32_t>;
template struct Peers<Library::abseil, std::uint64_t, std::uint64_t>;

}  // namespace cuckoo
