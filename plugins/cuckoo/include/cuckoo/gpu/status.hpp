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
  unsigned long long erased;     // By an edit, whose `changed` counts only those added.
  unsigned long long left_over;  // Keys that stay in the stash.
  unsigned long long marker_value;
  std::uint32_t saw_marker;
  std::uint32_t overflowed;        // The stash did, or a bin, after which kernels do nothing.
  std::uint32_t overflowed_first;  // In the first pass. The second sets the one and reads this.
  std::uint32_t misfit;            // Regions need more buckets than there are.
  std::uint32_t longest_chain;
};

// Of a table that is built by two kernels.
inline constexpr std::uint32_t most_small_regions = 256;

// In device memory, and all zeros between steps.
struct Ledger {
  static constexpr unsigned counters = 32;

  // In a cache line each, so that atomics do not queue.
  template <class T>
  struct alignas(128) Counter {
    T count;
  };

  Status status;
  Counter<unsigned long long> added[counters];  // By an edit.
  Counter<std::uint32_t> bin_sizes[most_small_regions];
};

// In host memory, which kernels write to.
struct Reports {
  struct alignas(8) Region {
    std::uint32_t added;
    std::uint32_t longest_chain;  // Plus 1, so that 0 means no report yet.
  };

  Status status;
  Region of_region[most_small_regions];
};

}  // namespace cuckoo::detail
