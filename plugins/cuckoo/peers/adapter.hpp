// Makes a Peer of anything like std::unordered_set or std::unordered_map.
#pragma once

#include "peers/peer.hpp"

#include <sys/mman.h>

#include <new>

namespace cuckoo {

// Gives the peers the huge pages that the host gives our tables, and counts what they hold.
template <class T>
struct HugePages {
  using value_type = T;

  explicit HugePages(std::size_t* held) : held(held) {}
  template <class Other>
  HugePages(const HugePages<Other>& other) : held(other.held) {}

  T* allocate(std::size_t count) {
    void* memory = ::operator new(count * sizeof(T), alignment(count));
    if (count * sizeof(T) >= huge_page) madvise(memory, count * sizeof(T), MADV_HUGEPAGE);
    *held += count * sizeof(T);
    return static_cast<T*>(memory);
  }

  void deallocate(T* memory, std::size_t count) {
    *held -= count * sizeof(T);
    ::operator delete(memory, alignment(count));
  }

  bool operator==(const HugePages&) const = default;

  static constexpr std::size_t huge_page = std::size_t{2} << 20;
  static std::align_val_t alignment(std::size_t count) {
    return std::align_val_t{count * sizeof(T) >= huge_page ? huge_page : 64};
  }

  std::size_t* held;
};

// Chosen<Key, Value> is specialised by each library's file. It has a constructor from the number of
// keys and an allocator, capacity(), and a member `table`.
template <Library Which, class Key, class Value>
struct Chosen;

template <Library Which, class Key, class Value>
class Adapter final : public Peer<Key, Value> {
 public:
  explicit Adapter(std::size_t keys) : keys_(keys), chosen_(keys, HugePages<Key>(&bytes_)) {}

  void clear(std::uint64_t /*unused_seed*/) override {
    chosen_.table.clear();
    if (capacity() < keys_) chosen_.table.reserve(keys_);  // Abseil gives its memory back.
  }

  void insert(std::span<const Key> keys, std::span<const Value> values) override {
    for (std::size_t index = 0; index < keys.size(); ++index) {
      if constexpr (Which == Library::libcuckoo) {
        chosen_.table.insert(keys[index], has_values<Value> ? values[index] : Value{});
      } else if constexpr (has_values<Value>) {
        chosen_.table.try_emplace(keys[index], values[index]);
      } else {
        chosen_.table.insert(keys[index]);
      }
    }
  }

  void erase(std::span<const Key> keys) override {
    for (const Key key : keys) chosen_.table.erase(key);
  }

  void find(std::span<const Key> queries, std::span<std::uint8_t> found,
            std::span<Value> values) const override {
    const auto end = chosen_.table.end();
    for (std::size_t index = 0; index < queries.size(); ++index) {
      const auto place = chosen_.table.find(queries[index]);
      found[index] = place != end ? 1 : 0;
      if constexpr (has_values<Value>) values[index] = place != end ? place->second : Value{};
    }
  }

  void list(Entries<Key, Value> entries) const override {
    for (const auto& entry : chosen_.table) {
      if constexpr (requires { entry.first; }) {
        *entries.keys++ = entry.first;
      } else {
        *entries.keys++ = entry;
      }
      if constexpr (has_values<Value>) *entries.values++ = entry.second;
    }
  }

  std::size_t size() const override { return chosen_.table.size(); }
  std::size_t capacity() const override { return chosen_.capacity(); }
  std::size_t bytes() const override { return bytes_; }

 private:
  std::size_t keys_;
  std::size_t bytes_ = 0;
  Chosen<Which, Key, Value> chosen_;
};

template <Library Which, class Key, class Value>
std::unique_ptr<Peer<Key, Value>> Peers<Which, Key, Value>::make(std::size_t keys) {
  return std::make_unique<Adapter<Which, Key, Value>>(keys);
}

}  // namespace cuckoo
