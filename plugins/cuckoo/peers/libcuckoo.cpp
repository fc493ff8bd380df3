#include "peers/adapter.hpp"

#include <assay/support/random.hpp>

#include <libcuckoo/cuckoohash_map.hh>

namespace cuckoo {

// It has only maps. Locking the table once is its fastest way on one thread.
template <class Key, class Value>
struct Chosen<Library::libcuckoo, Key, Value> {
  // With std::hash, which is the identity, strided keys would exhaust the memory.
  struct Mix {
    std::size_t operator()(Key key) const { return assay::Random(key).next(); }
  };
  using Map = libcuckoo::cuckoohash_map<Key, Value, Mix, std::equal_to<>,
                                        HugePages<std::pair<const Key, Value>>>;

  // It cannot fill every slot, and would double while it is timed.
  Chosen(std::size_t keys, HugePages<Key> allocator)
      : map(keys + keys / 16, {}, {}, allocator), table(map.lock_table()) {}
  std::size_t capacity() const { return table.capacity(); }

  Map map;
  typename Map::locked_table table;
};

template struct Peers<Library::libcuckoo, std::uint32_t, NoValue>;
template struct Peers<Library::libcuckoo, std::uint64_t, NoValue>;
template struct Peers<Library::libcuckoo, std::uint32_t, std::uint32_t>;
template struct Peers<Library::libcuckoo, std::uint64_t, std::uint64_t>;

}  // namespace cuckoo
