// A spatial index for any grid. The cells' bounds are sorted along a Hilbert curve in longitude and
// latitude, and are the leaves of a heap in which each node boxes its four children.
#pragma once

#include "geometry/grid_view.hpp"

#include <bit>
#include <cstddef>

namespace xgrid {

// Bounds that are a little too wide, with their west side in the first turn of the circle.
struct alignas(16) RoughBox {
  float west = 1e9F;  // It starts empty.
  float east = -1e9F;
  float south = 1e9F;
  float north = -1e9F;
};

ASSAY_HOST_DEVICE inline RoughBox rough_box(const Bounds& bounds) {
  constexpr double margin = 1e-4;  // Over the rounding of a float near 720.
  const double turns = 360.0 * rounded_down(bounds.west * (1.0 / 360));
  return {static_cast<float>(bounds.west - turns - margin),
          static_cast<float>(bounds.east - turns + margin),
          static_cast<float>(bounds.south - margin / 8),
          static_cast<float>(bounds.north + margin / 8)};
}

ASSAY_HOST_DEVICE inline bool meet(const RoughBox& a, const RoughBox& b) {
  const bool across =
      (a.west <= b.east && b.west <= a.east) || a.west + 360 <= b.east || b.west <= a.east - 360;
  return across && a.south <= b.north && b.south <= a.north;
}

// How far along the curve a point of a square lies, whose side is 2^bits.
ASSAY_HOST_DEVICE inline std::uint64_t hilbert_index(std::uint32_t x, std::uint32_t y, int bits) {
  std::uint64_t index = 0;
  for (int bit = bits - 1; bit >= 0; --bit) {
    const std::uint32_t right = x >> bit & 1;
    const std::uint32_t up = y >> bit & 1;
    index = index << 2 | (3 * right ^ up);
    const std::uint32_t swapped = ((x ^ y) & (up - 1)) ^ (0 - (right & ~up));
    x ^= swapped;
    y ^= swapped;
  }
  return index;
}

// Node n has the children 4n + 1 to 4n + 4. To build it: sort the key of each cell, set each leaf,
// and then set the inner nodes, a level at a time from the deepest.
struct BoxTree {
  CellIndex cells;
  CellIndex inner;  // The leaves follow these nodes.
  int levels = 0;   // Of inner nodes.
  int cell_bits;    // The low bits of a key.
  int curve_bits;   // Of each coordinate, above those.
  RoughBox* boxes = nullptr;
  CellIndex* leaf_cells = nullptr;

  explicit BoxTree(CellIndex cells)
      : cells(cells),
        inner(greater<CellIndex>((cells + 1) / 3, 1)),
        cell_bits(static_cast<int>(std::bit_width(cells))),
        curve_bits(lesser((64 - cell_bits) / 2, 20)) {
    while (first_at(levels) < inner) ++levels;
  }

  ASSAY_HOST_DEVICE CellIndex leaves() const { return 3 * inner + 1; }  // Up to three are empty.
  std::size_t nodes() const { return std::size_t{inner} + leaves(); }
  ASSAY_HOST_DEVICE static CellIndex first_at(int level) {
    return static_cast<CellIndex>(((std::uint64_t{1} << 2 * level) - 1) / 3);
  }
  CellIndex inner_at(int level) const {
    return lesser(first_at(level + 1), inner) - first_at(level);
  }

  ASSAY_HOST_DEVICE std::uint64_t key(CellIndex cell, const Bounds& bounds) const {
    const RoughBox box = rough_box(bounds);
    const auto step = [&](float degrees) {
      const float share = clamped(degrees * (1.0F / 360), 0.0F, 0.999999F);
      return static_cast<std::uint32_t>(share * static_cast<float>(1U << curve_bits));
    };
    // The curve starts and ends at the bottom, so it passes through the upper half in one piece.
    const std::uint32_t y = step((box.south + box.north) / 2 + 270);
    return hilbert_index(step((box.west + box.east) / 2), y, curve_bits) << cell_bits | cell;
  }

  ASSAY_HOST_DEVICE void set_leaf(CellIndex rank, const std::uint64_t* sorted_keys,
                                  const Bounds* bounds) const {
    // From left to right, the leaves of the deepest level come first.
    const CellIndex shallow = first_at(levels) - inner;
    const CellIndex deep = leaves() - shallow;
    const CellIndex leaf = rank < deep ? rank + shallow : rank - deep;
    if (rank >= cells) {
      boxes[inner + leaf] = {};
      return;
    }
    const auto cell =
        static_cast<CellIndex>(sorted_keys[rank] & ((std::uint64_t{1} << cell_bits) - 1));
    leaf_cells[leaf] = cell;
    boxes[inner + leaf] = rough_box(bounds[cell]);
  }

  ASSAY_HOST_DEVICE void set_inner(CellIndex node) const {
    RoughBox all;
    for (CellIndex child = 4 * node + 1; child <= 4 * node + 4; ++child) {
      const RoughBox box = boxes[child];
      all = {lesser(all.west, box.west), greater(all.east, box.east), lesser(all.south, box.south),
             greater(all.north, box.north)};
    }
    boxes[node] = all;
  }

  // Calls take(cell) for each cell whose bounds meet these, and for some that only come close.
  template <class Take>
  ASSAY_HOST_DEVICE void find(const Bounds& bounds, Take take) const {
    const RoughBox sought = rough_box(bounds);
    std::uint64_t waiting = 0;  // Four bits for the children of each node on the way down.
    for (CellIndex node = 0;;) {
      unsigned deeper = 0;
      XGRID_UNROLL
      for (unsigned number = 0; number < 4; ++number) {
        const RoughBox box = boxes[4 * node + 1 + number];
        deeper |= meet(sought, box) ? 1U << number : 0;
      }
      for (unsigned number = 0; number < 4 && 4 * node + 4 >= inner; ++number) {
        const CellIndex child = 4 * node + 1 + number;
        if (child < inner || (deeper >> number & 1) == 0) continue;
        take(leaf_cells[child - inner]);
        deeper ^= 1U << number;
      }
      waiting = waiting << 4 | deeper;
      if (waiting == 0) return;
      for (; (waiting & 15) == 0; waiting >>= 4) node = (node - 1) / 4;
      const auto next = static_cast<unsigned>(waiting & (0 - waiting));  // 1, 2, 4 or 8
      waiting ^= next;
      node = 4 * node + 1 + (next >> 1) - (next >> 3);
    }
  }
};

}  // namespace xgrid
