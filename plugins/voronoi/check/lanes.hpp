// Eight numbers at a time, for code under assay::with_simd.
#pragma once

#include <cstdint>
#include <cstring>

namespace voronoi {

struct CheckLanes {
  static constexpr int count = 8;
  using Vector = std::int32_t __attribute__((vector_size(4 * count)));

  CheckLanes() = default;
  explicit CheckLanes(const void* first) { std::memcpy(&all, first, sizeof all); }

  std::int32_t or_of_all() const {
    std::int32_t bits = 0;
    for (int lane = 0; lane < count; ++lane) bits |= all[lane];
    return bits;
  }

  Vector all{};
};

}  // namespace voronoi
