// What CpuTable and GpuTable have in common, as their users see it.
#pragma once

#include <assay/support/host_device.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace cuckoo {

// The value type of a set.
struct NoValue {};

template <class Value>
inline constexpr bool has_values = !std::is_same_v<Value, NoValue>;

template <class Key, class Value>
concept Storable = std::is_unsigned_v<Key> &&(sizeof(Key) == 4 || sizeof(Key) == 8) &&
                   (!has_values<Value> ||
                    (std::is_arithmetic_v<Value> && (sizeof(Value) == 4 || sizeof(Value) == 8)));

template <class Key, class Value>
inline constexpr std::size_t entry_bytes = sizeof(Key) + (has_values<Value> ? sizeof(Value) : 0);

// Marks a free slot. It is a legal key too, which a table keeps apart from its slots.
template <class Key>
inline constexpr Key marker = ~Key{0};

// For 32-bit keys 64 bytes: one cache line, and one random access on a GPU.
inline constexpr std::uint32_t bucket_slots = 16;
inline constexpr std::size_t most_slots = std::size_t{1} << 33;

constexpr std::size_t whole_buckets(std::size_t slots) {
  return (slots + bucket_slots - 1) / bucket_slots * bucket_slots;
}

// Keys, and their values at the same indices unless it is a set.
template <class Key, class Value>
struct Entries {
  Key* keys = nullptr;
  Value* values = nullptr;
  std::size_t size = 0;

  Entries first(std::size_t count) const { return {keys, values, count}; }

  ASSAY_HOST_DEVICE Entries from(std::size_t index) const {
    return {keys + index, has_values<std::remove_const_t<Value>> ? values + index : values,
            size - index};
  }
};

template <class Key, class Value>
using Batch = Entries<const Key, const Value>;

struct Options {
  std::uint64_t seed = 0;
  // Hash functions tried when the keys do not fit as the table is laid out.
  unsigned rebuilds = 16;
  // Called as an insertion enters a "partition" or a "build" phase.
  std::function<void(const char*)> on_phase = nullptr;

  void enter(const char* phase) const {
    if (on_phase) on_phase(phase);
  }
};

// The most evictions that one key may cause. At load 0.99 the longest chain is a few hundred.
inline constexpr std::uint32_t chain_limit = 20'000;

// Of the last insertion.
struct Effort {
  unsigned rebuilds = 0;
  std::uint32_t longest_chain = 0;
};

// After this, the table still holds all that it held, and some of the keys that it was given.
struct TableFull : std::runtime_error {
  TableFull(std::size_t keys, std::size_t slots, const std::string& how = "")
      : std::runtime_error("found no way to place " + std::to_string(keys) + " keys in " +
                           std::to_string(slots) + " slots" + how) {}
};

namespace detail {

inline std::size_t checked_slots(std::size_t slots) {
  if (slots > most_slots) throw std::length_error("a table has at most 2^33 slots");
  return whole_buckets(slots > 0 ? slots : 1);
}

template <class Key, class Value>
Entries<Key, Value> checked_storage(Entries<Key, Value> storage) {
  const auto aligned = [](const void* memory) {
    return memory != nullptr && reinterpret_cast<std::uintptr_t>(memory) % 16 == 0;
  };
  if (storage.size != checked_slots(storage.size) || !aligned(storage.keys) ||
      (has_values<Value> && !aligned(storage.values))) {
    throw std::invalid_argument("a table's storage must be whole buckets, aligned to 16 bytes");
  }
  return storage;
}

inline void check_same_size(std::size_t keys, std::size_t others, const char* what) {
  if (keys == others) return;
  throw std::invalid_argument("there are " + std::to_string(keys) + " keys, but " +
                              std::to_string(others) + " " + what);
}

template <class Key, class Value>
Batch<Key, Value> checked_batch(std::span<const Key> keys, std::span<const Value> values) {
  if (has_values<Value>) check_same_size(keys.size(), values.size(), "values");
  return {keys.data(), values.data(), keys.size()};
}

}  // namespace detail
}  // namespace cuckoo
