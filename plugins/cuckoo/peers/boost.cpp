#include "peers/adapter.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

namespace cuckoo {

template <class Key, class Value>
struct Chosen<Library::boost, Key, Value> {
  using Set = boost::unordered_flat_set<Key, boost::hash<Key>, std::equal_to<>, HugePages<Key>>;
  using Map = boost::unordered_flat_map<Key, Value, boost::hash<Key>, std::equal_to<>,
                                        HugePages<std::pair<const Key, Value>>>;

  Chosen(std::size_t keys, HugePages<Key> allocator) : table(allocator) { table.reserve(keys); }
  std::size_t capacity() const { return table.bucket_count(); }

  std::conditional_t<has_values<Value>, Map, Set> table;
};

template struct Peers<Library::boost, std::uint32_t, NoValue>;
template struct Peers<Library::boost, std::uint64_t, NoValue>;
template struct Peers<Library::boost, std::uint32_t, std::uint32_t>;
template struct Peers<Library::boost, std::uint64_t, std::uint64_t>;

}  // namespace cuckoo
