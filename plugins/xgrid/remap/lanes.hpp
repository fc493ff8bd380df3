// The slices of a pass side by side, in the lanes of a CPU's vector.
#pragma once

#include "prefetch.hpp"
#include "remap/gather.hpp"

#include <assay/support/simd.hpp>

#include <array>

namespace xgrid {

static_assert(slices_per_pass == 4);
// Stored ones are aligned as doubles, since code without AVX would not align them for code with it.
using Lanes [[gnu::vector_size(32), gnu::aligned(8)]] = double;
using LaneMask [[gnu::vector_size(32), gnu::aligned(8)]] = std::int64_t;

[[gnu::always_inline]] inline Lanes all_lanes(double value) {
  return value - Lanes{};  // GCC makes one instruction of this, but two of a list.
}

[[gnu::always_inline]] inline LaneMask is_present(Lanes values) {
  return values == values;  // NOLINT(misc-redundant-expression): false for NaN.
}

[[gnu::always_inline]] inline bool in_all_lanes(LaneMask mask) {
  return (mask[0] & mask[1] & mask[2] & mask[3]) != 0;
}

[[gnu::always_inline]] inline Lanes magnitude(Lanes values) {
  return reinterpret_cast<Lanes>(reinterpret_cast<LaneMask>(values) & INT64_MAX);
}

// In overlaps. A row of the target crosses the source at any angle, which no hardware foresees.
inline constexpr std::size_t prefetch_distance = 96;

// A row for each lane. If there are too few, the last is repeated.
template <class Number>
class LaneRows {
 public:
  LaneRows(Number* first, std::size_t length, int count) {
    for (int lane = 0; lane < slices_per_pass; ++lane)
      rows_[lane] = first + length * std::min(lane, count - 1);
  }

  [[gnu::always_inline]] Lanes load(std::size_t index) const {
    return Lanes{rows_[0][index], rows_[1][index], rows_[2][index], rows_[3][index]};
  }
  template <class Member>
  [[gnu::always_inline]] Lanes load(std::size_t index, Member member) const {
    return Lanes{rows_[0][index].*member, rows_[1][index].*member, rows_[2][index].*member,
                 rows_[3][index].*member};
  }
  // For a row of overlaps that comes later. `sources` has prefetch_distance more than are used.
  [[gnu::always_inline]] void prefetch(const CellIndex* sources) const {
    for (const Number* row : rows_) __builtin_prefetch(row + sources[prefetch_distance - 1]);
  }
  [[gnu::always_inline]] void store(std::size_t index, Lanes values) const {
    for (int lane = 0; lane < slices_per_pass; ++lane) rows_[lane][index] = values[lane];
  }

 private:
  std::array<Number*, slices_per_pass> rows_{};
};

}  // namespace xgrid
