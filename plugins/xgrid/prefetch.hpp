#pragma once

#include <cstddef>
#include <cstdint>

namespace xgrid {

// Asks for the memory that a pass through an array will soon reach, which may be past its end. The
// hardware's own prefetching stops at each page, and falls behind in short loops.
inline void prefetch_ahead(const void* now, std::size_t bytes = 1) {
  constexpr std::size_t distance = 4096;
  constexpr std::size_t line = 64;
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(now) + distance;
  for (std::size_t offset = 0; offset < bytes; offset += line)
    __builtin_prefetch(
        reinterpret_cast<const void*>(first + offset));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace xgrid
