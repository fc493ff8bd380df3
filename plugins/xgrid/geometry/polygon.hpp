// Sutherland-Hodgman clipping, in the plane or on the sphere. It has no tolerances: its areas are
// continuous in the corners, so a doubtful decision costs no more than rounding.
#pragma once

#include "geometry/points.hpp"

namespace xgrid {

template <class Point, int Capacity>
struct Polygon {
  Point at[Capacity];
  int size;

  ASSAY_HOST_DEVICE void add(Point point) {
    if (size < Capacity) at[size++] = point;
  }
  ASSAY_HOST_DEVICE Point after(int index) const { return at[index + 1 < size ? index + 1 : 0]; }
  ASSAY_HOST_DEVICE void reverse() {
    for (int low = 0, high = size - 1; low < high; ++low, --high) {
      const Point kept = at[low];
      at[low] = at[high];
      at[high] = kept;
    }
  }
};

// A Line is made from two points. `side` is positive to its left, and `between` goes a fraction of
// the way from one point to another.
template <class Line, class Shape>
ASSAY_HOST_DEVICE void keep_left(const Line& line, const Shape& whole, Shape& kept) {
  kept.size = 0;
  if (whole.size == 0) return;
  auto from = whole.at[whole.size - 1];
  double from_side = line.side(from);
  for (int index = 0; index < whole.size; ++index) {
    const auto to = whole.at[index];
    const double to_side = line.side(to);
    if ((from_side < 0 && to_side > 0) || (from_side > 0 && to_side < 0)) {
      kept.add(Line::between(from, to, from_side / (from_side - to_side)));
    }
    if (to_side >= 0) kept.add(to);
    from = to;
    from_side = to_side;
  }
}

template <class Line, class Shape>
ASSAY_HOST_DEVICE bool is_convex(const Shape& shape) {
  for (int edge = 0; edge < shape.size; ++edge) {
    const Line line(shape.at[edge], shape.after(edge));
    for (int ahead = 2; ahead < shape.size; ++ahead) {
      const int other = edge + ahead - (edge + ahead < shape.size ? 0 : shape.size);
      if (line.side(shape.at[other]) < 0) return false;
    }
  }
  return true;
}

// Calls take(piece, sign) with polygons whose signed sum is the common part of two
// counter-clockwise polygons. A window that is not convex is taken as a fan of signed triangles.
template <class Line, class Point, int Capacity, class Take>
ASSAY_HOST_DEVICE void intersect(const Polygon<Point, Capacity>& subject,
                                 const Polygon<Point, Capacity>& window, Take take) {
  if (subject.size < 3 || window.size < 3) return;
  const bool convex = is_convex<Line>(window);
  for (int part = 1; part < (convex ? 2 : window.size - 1); ++part) {
    Polygon<Point, Capacity> cutter = window;
    double turn = 1;
    if (!convex) {
      cutter = {{window.at[0], window.at[part], window.at[part + 1]}, 3};
      turn = Line(cutter.at[0], cutter.at[1]).side(cutter.at[2]);
      if (turn == 0) continue;
      if (turn < 0) cutter.reverse();
    }
    Polygon<Point, 3 * Capacity> pieces[2];
    pieces[0].size = 0;
    for (int index = 0; index < subject.size; ++index) pieces[0].add(subject.at[index]);
    for (int edge = 0; edge < cutter.size; ++edge) {
      keep_left(Line(cutter.at[edge], cutter.after(edge)), pieces[edge & 1], pieces[~edge & 1]);
    }
    if (pieces[cutter.size & 1].size >= 3) take(pieces[cutter.size & 1], turn < 0 ? -1.0 : 1.0);
  }
}

}  // namespace xgrid
