// What the host and the kernels of an operation tell each other.
#pragma once

#include <cuckoo/gpu/atomics.hpp>

namespace cuckoo::detail {

enum class Fill : std::uint8_t {
  afresh,          // The slots hold nothing of worth.
  merge_all,       // Keep their keys, and close any holes.
  merge_where_new  // Leave alone the regions that get no keys.
};

struct alignas(8) BinSize {
  std::uint32_t length;  // With the gaps.
  std::uint32_t keys;
};

// Of one step. It starts as zeros.
struct Status {
  unsigned long long changed;    // Keys added or erased, apart from the marker.
  unsigned long long left_over;  // Keys that found both their buckets full.
  unsigned long long marker_value;
  std::uint32_t saw_marker;
  std::uint32_t overflowed;        // A bin did, so the kernels that follow do nothing.
  std::uint32_t overflowed_first;  // In the first pass. The second sets the one and reads this.
  std::uint32_t misfit;            // Regions need more buckets than there are.
  std::uint32_t longest_chain;
};

}  // namespace cuckoo::detail
