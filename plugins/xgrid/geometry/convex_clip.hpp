// Clipping one convex quadrilateral by another. Corners are written once and never moved, which
// spares a GPU the traffic of Sutherland-Hodgman's copies. Lines are as in polygon.hpp.
#pragma once

#include "geometry/points.hpp"

#include <cstdint>

namespace xgrid {

enum class Turning : std::uint8_t { flat, left, right, both };

// A corner may be repeated.
template <class Point>
struct Quad {
  Point at[4];

  // It is convex if that is left or right.
  template <class Line>
  ASSAY_HOST_DEVICE Turning turning() const {
    int ways = 0;
    XGRID_UNROLL
    for (int index = 0; index < 4; ++index) {
      const double turn = Line(at[index], at[(index + 1) & 3]).side(at[(index + 3) & 3]);
      ways |= (turn > 0 ? 1 : 0) | (turn < 0 ? 2 : 0);
    }
    return static_cast<Turning>(ways);
  }

  ASSAY_HOST_DEVICE void turn_left(Turning now) {
    if (now != Turning::right) return;
    const Point second = at[1];
    at[1] = at[3];
    at[3] = second;
  }
};

// The common part of two that turn left. On a GPU, a thread may have one at a time.
template <class Line, class Point>
class ConvexClip {
 public:
  ASSAY_HOST_DEVICE ConvexClip(const Quad<Point>& subject, const Quad<Point>& window) {
    XGRID_UNROLL
    for (int index = 0; index < 4; ++index) slot(index) = {subject.at[index]};
    XGRID_UNROLL
    for (int edge = 0; edge < 4; ++edge)
      keep_left(Line(window.at[edge], window.at[(edge + 1) & 3]), 4 + 2 * edge);
  }

  ASSAY_HOST_DEVICE int size() const { return size_; }
  ASSAY_HOST_DEVICE Point operator[](int index) const {
    return slot(order_ >> 4 * index & 15).point;
  }

 private:
  struct alignas(sizeof(Point) % 16 == 0 ? 16 : 8) Slot {
    Point point;
  };
  static constexpr int slots = 12;  // Each cut adds two.

  ASSAY_HOST_DEVICE Slot& slot(unsigned number) const {
#ifdef __CUDA_ARCH__
    __shared__ Slot shared[slots][block_size];
    return shared[number][threadIdx.x];
#else
    return slots_[number];
#endif
  }

  ASSAY_HOST_DEVICE int wrapped(int index) const {
    return index < size_ ? index : index - size_;
  }

  ASSAY_HOST_DEVICE Point crossing(const Line& line, int inner, int outer) const {
    const Point from = (*this)[inner];
    const Point to = (*this)[outer];
    const double from_side = line.side(from);
    return Line::between(from, to, from_side / (from_side - line.side(to)));
  }

  // Cuts off the run of outer corners that reaches farthest. Any other run is only rounding.
  ASSAY_HOST_DEVICE void keep_left(const Line& line, unsigned free_slot) {
    unsigned outer = 0;
    int farthest = 0;
    double reach = 0;
    XGRID_KEEP_LOOP
    for (int index = 0; index < size_; ++index) {
      const double side = line.side((*this)[index]);
      outer |= side < 0 ? 1U << index : 0;
      farthest = side < reach ? index : farthest;
      reach = lesser(reach, side);
    }
    if (outer == 0) return;
    if (outer + 1 == 1U << size_) {
      size_ = 0;
      return;
    }
    int first = farthest;
    int last = farthest;
    while ((outer >> first & 1) != 0) first = wrapped(first + 1);
    while ((outer >> last & 1) != 0) last = wrapped(last + size_ - 1);
    slot(free_slot) = {crossing(line, last, wrapped(last + 1))};
    slot(free_slot + 1) = {crossing(line, first, wrapped(first + size_ - 1))};
    const int kept = wrapped(last - first + size_) + 1;
    const auto turned =
        static_cast<std::uint32_t>((std::uint64_t{order_} << 4 * size_ | order_) >> 4 * first);
    order_ = (turned & ((1U << 4 * kept) - 1)) | (free_slot | (free_slot + 1) << 4) << 4 * kept;
    size_ = kept + 2;
  }

  std::uint32_t order_ = 0x3210;  // The corners' slots, in four bits each.
  int size_ = 4;
#ifndef __CUDA_ARCH__
  mutable Slot slots_[slots];
#endif
};

}  // namespace xgrid
