// How much this process holds of each thing that a plugin can leak.
#pragma once

#include <array>
#include <cstdint>

namespace assay::host {

// CUDA gives only the whole card's use of memory, which other processes change too. But the driver
// keeps a record on the heap of every allocation, stream and event, however small.
inline constexpr std::array resources{"bytes of heap", "bytes of mapped memory",
                                      "file descriptor(s)", "thread(s)"};
using Usage = std::array<std::int64_t, resources.size()>;

// The heap's figure is exact only with this in GLIBC_TUNABLES: freed blocks that a thread has
// cached count as in use.
inline constexpr const char* exact_heap_tunable = "glibc.malloc.tcache_count=0";

Usage read_usage();

}  // namespace assay::host
