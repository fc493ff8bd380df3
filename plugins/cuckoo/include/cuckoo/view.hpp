#pragma once

#include <cuckoo/bucket.hpp>
#include <cuckoo/layout.hpp>

namespace cuckoo {

// Looks keys up one at a time. Pass a GpuTable's to your own kernel, by value. A view is valid
// until its table changes.
template <class Key, class Value = NoValue>
struct View {
  static constexpr std::size_t nowhere = ~std::size_t{0};

  detail::Layout layout;
  const std::uint32_t* directory = nullptr;
  Entries<Key, Value> slots;
  // Buckets fill from the front, and a key goes to its second only if its first is full, so a
  // search can end at a bucket whose last slot is free. Erasing leaves holes, and then it cannot.
  bool has_holes = false;
  bool has_marker = false;
  Value marker_value{};

  ASSAY_HOST_DEVICE bool contains(Key key) const {
    return key == marker<Key> ? has_marker : slot_of(key) != nowhere;
  }

  // Leaves `value` alone if the key is absent.
  ASSAY_HOST_DEVICE bool find(Key key, Value& value) const requires has_values<Value> {
    if (key == marker<Key>) {
      if (has_marker) value = marker_value;
      return has_marker;
    }
    const std::size_t slot = slot_of(key);
    if (slot != nowhere) value = slots.values[slot];
    return slot != nowhere;
  }

  // The rest is for the tables.

  void forget_marker() {
    has_marker = false;
    marker_value = {};
  }

  void take_marker_from(const View& other) {
    has_marker = other.has_marker;
    marker_value = other.marker_value;
  }

  void forget(std::uint64_t new_seed) {
    forget_marker();
    has_holes = false;
    layout.seed = new_seed;
  }

  ASSAY_HOST_DEVICE detail::BucketPair buckets_of(Key key) const {
    return layout.in_table(layout.hash(key), directory);
  }

  ASSAY_HOST_DEVICE Key* bucket(std::size_t index) const {
    return slots.keys + index * bucket_slots;
  }

  ASSAY_HOST_DEVICE bool may_have_overflowed(std::size_t index) const {
    return has_holes | (bucket(index)[bucket_slots - 1] != marker<Key>);
  }

  // For any key but the marker.
  ASSAY_HOST_DEVICE std::size_t slot_of(Key key) const {
    const detail::BucketPair pair = buckets_of(key);
    std::size_t index = pair.first;
    unsigned bits = detail::matches(bucket(index), key);
    if (bits == 0 && may_have_overflowed(index)) {
      index = pair.second;
      bits = detail::matches(bucket(index), key);
    }
    return bits == 0 ? nowhere : index * bucket_slots + detail::lowest(bits);
  }
};

namespace detail {

// The free ones pass for the marker, which the caller must put right.
template <class Key, class Value, class Table>
void insert_slots(const View<Key, Value>& from, Table& to) {
  const auto [keys, values, count] = from.slots;
  to.insert({keys, count}, {values, has_values<Value> ? count : 0});
}

}  // namespace detail
}  // namespace cuckoo
