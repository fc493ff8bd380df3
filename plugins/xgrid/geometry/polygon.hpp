// Sutherland-Hodgman clipping, in the plane or on the sphere. It has no tolerances: its areas are
// continuous in the corners, so a doubtful decision costs no more than rounding.
#pragma once

#include "geometry/points.hpp"

namespace xgrid {

template <class Point, int Capacity>
struct Polygon {
  Point at[Capacity];
  int size = 0;

  ASSAY_HOST_DEVICE void add(Point point) {
    if (size < Capacity) at[size++] = point;
  }
  ASSAY_HOST_DEVICE Point after(int index) const { return at[index + 1 < size ? index + 1 : 0]; }
  ASSAY_HOST_DEVICE void reverse() {
    XGRID_KEEP_LOOP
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
  XGRID_KEEP_LOOP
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
    XGRID_KEEP_LOOP
    for (int ahead = 2; ahead < shape.size; ++ahead) {
      const int other = edge + ahead - (edge + ahead < shape.size ? 0 : shape.size);
      if (line.side(shape.at[other]) < 0) return false;
    }
  }
  return true;
}

// Calls take(piece, sign) with polygons whose signed sum is the common part of two polygons, of
// which a clockwise one counts as negative. A window that is not convex is taken as a fan of signed
// triangles.
template <class Line, class Point, int Capacity, class Take>
ASSAY_HOST_DEVICE void intersect(const Polygon<Point, Capacity>& subject,
                                 const Polygon<Point, Capacity>& window, Take take) {
  if (subject.size < 3 || window.size < 3) return;
  const bool convex = is_convex<Line>(window);
  for (int part = 1; part < (convex ? 2 : window.size - 1); ++part) {
    const double turn = convex ? 1 : Line(window.at[0], window.at[part]).side(window.at[part + 1]);
    if (turn == 0) continue;
    const int edges = convex ? window.size : 3;
    const auto corner = [&](int index) {
      if (index == 0 || index == edges) return window.at[0];
      return window.at[turn > 0 ? part + index - 1 : part + 2 - index];
    };
    Polygon<Point, 3 * Capacity> pieces[2];
    for (int index = 0; index < subject.size; ++index) pieces[0].add(subject.at[index]);
    XGRID_KEEP_LOOP
    for (int edge = 0; edge < edges; ++edge) {
      keep_left(Line(corner(edge), corner(edge + 1)), pieces[edge & 1], pieces[~edge & 1]);
    }
    if (pieces[edges & 1].size >= 3) take(pieces[edges & 1], turn < 0 ? -1.0 : 1.0);
  }
}

}  // namespace xgrid
