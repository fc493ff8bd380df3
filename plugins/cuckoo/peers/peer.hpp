// Other libraries' hash tables, behind CpuTable's interface. Each takes a key at a time on one
// thread, with room reserved and in huge pages.
#pragma once

#include <cuckoo/common.hpp>

#include <memory>

namespace cuckoo {

template <class Key, class Value>
class Peer {
 public:
  virtual ~Peer() = default;

  virtual void clear(std::uint64_t unused_seed) = 0;
  virtual void insert(std::span<const Key> keys, std::span<const Value> values) = 0;
  virtual void erase(std::span<const Key> keys) = 0;
  virtual void find(std::span<const Key> queries, std::span<std::uint8_t> found,
                    std::span<Value> values) const = 0;
  // Writes size() entries.
  virtual void list(Entries<Key, Value> entries) const = 0;

  virtual std::size_t size() const = 0;
  virtual std::size_t capacity() const = 0;
  virtual std::size_t bytes() const = 0;

  void reserve_for_insert(std::size_t /*keys*/) {}
  void reserve_for_find(std::size_t /*queries*/) {}
};

enum class Library : std::uint8_t { boost, abseil, libcuckoo };

// Defined for the libraries that the build found.
template <Library Which, class Key, class Value>
struct Peers {
  static std::unique_ptr<Peer<Key, Value>> make(std::size_t keys);
};

}  // namespace cuckoo
