// Quadrilaterals whose edges are great circles. Areas are negative for a clockwise one.
#pragma once

#include "geometry/convex_clip.hpp"
#include "geometry/flat_cell.hpp"

namespace xgrid {

struct GreatCircle {
  Vector from;
  Vector normal;

  ASSAY_HOST_DEVICE GreatCircle(Vector a, Vector b) : from(a), normal(cross(a, b - a)) {}
  ASSAY_HOST_DEVICE double side(Vector point) const { return dot(normal, point - from); }
  ASSAY_HOST_DEVICE static Vector between(Vector a, Vector b, double fraction) {
    return normalized(a + fraction * (b - a));
  }
  // Positive where it heads north.
  ASSAY_HOST_DEVICE double rise(Vector point) const { return cross(normal, point).z; }
};

// A fan of these keeps the digits that a sum of angles loses.
ASSAY_HOST_DEVICE inline double triangle_area(Vector a, Vector b, Vector c) {
  return 2 * arc_tangent(dot(a, cross(b - a, c - a)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
}

template <class Points>
ASSAY_HOST_DEVICE double fan_area(const Points& points, int size) {
  double area = 0;
  XGRID_KEEP_LOOP
  for (int index = 2; index < size; ++index)
    area += triangle_area(points[0], points[index - 1], points[index]);
  return area;
}

struct RoundQuad : Quad<Vector> {
  ASSAY_HOST_DEVICE explicit RoundQuad(const Corners& corners) { convert(corners); }

  ASSAY_HOST_DEVICE RoundQuad(const CellView& cell, int part) {
    if (cell.vectors == nullptr) {
      convert(cell.part(part));
      return;
    }
    for (int index = 0; index < 4; ++index) at[index] = cell.vectors[4 * part + index];
  }

 private:
  ASSAY_HOST_DEVICE void convert(const Corners& corners) {
    const auto& [a, b, c, d] = corners.at;
    const SinCos west = sin_cos(a.lon);
    const SinCos east = sin_cos(c.lon);
    const SinCos south = sin_cos(a.lat);
    const SinCos north = sin_cos(c.lat);
    at[0] = direction(west, south);
    at[1] = corners.is_box ? direction(east, south) : to_vector(b);
    at[2] = direction(east, north);
    at[3] = corners.is_box ? direction(west, north) : to_vector(d);
    XGRID_UNROLL
    for (int index = 0; index < 4; ++index) {
      if (is_pole(corners.at[index])) at[index] = {0, 0, corners.at[index].lat > 0 ? 1.0 : -1.0};
    }
  }
};

ASSAY_HOST_DEVICE inline double round_area(const Quad<Vector>& quad) {
  const auto& [a, b, c, d] = quad.at;
  return triangle_area(a, b, c) + triangle_area(a, c, d);
}

// The longitudes are those of the flat cell, but an arc may bulge past the latitudes of its ends.
ASSAY_HOST_DEVICE inline Bounds round_bounds(const Corners& corners) {
  Bounds bounds = flat_bounds(corners);
  const RoundQuad quad(corners);
  XGRID_UNROLL
  for (int index = 0; index < 4; ++index) {
    const int next = (index + 1) & 3;
    const LonLat from = corners.at[index];
    const LonLat to = corners.at[next];
    // Such an arc may pass just beyond the pole.
    if (!corners.is_box && !is_pole(from) && !is_pole(to) && passes_over_pole(from, to))
      bounds.east = bounds.west + 360;
    const GreatCircle edge(quad.at[index], quad.at[next]);
    const double rise = edge.rise(quad.at[index]);
    if (rise * edge.rise(quad.at[next]) >= 0) continue;
    const Vector normal = edge.normal;
    const double tilt = std::sqrt(normal.x * normal.x + normal.y * normal.y);
    const double peak = arc_tangent(tilt, std::fabs(normal.z)) / radians_per_degree;
    if (rise > 0) {
      bounds.north = greater(bounds.north, peak);
    } else {
      bounds.south = lesser(bounds.south, -peak);
    }
  }
  return bounds;
}

// Without repeated corners. Built in place, as a FlatCell is.
struct RoundPolygon : Polygon<Vector, 4> {
  ASSAY_HOST_DEVICE explicit RoundPolygon(const Quad<Vector>& quad) {
    for (int index = 0; index < 4; ++index) {
      const Vector edge = quad.at[(index + 1) & 3] - quad.at[index];
      if (dot(edge, edge) > 0) add(quad.at[index]);
    }
  }
};

// By value, so that the caller's corners can stay in registers.
XGRID_RARE ASSAY_HOST_DEVICE inline double any_round_overlap(Quad<Vector> source,
                                                             Quad<Vector> target) {
  double area = 0;
  intersect<GreatCircle>(
      RoundPolygon(source), RoundPolygon(target),
      [&](const auto& piece, double sign) { area += sign * fan_area(piece.at, piece.size); });
  return area;
}

ASSAY_HOST_DEVICE inline double round_overlap(Quad<Vector> source, Quad<Vector> target) {
  const Turning source_turns = source.turning<GreatCircle>();
  const Turning target_turns = target.turning<GreatCircle>();
  if (source_turns == Turning::flat || target_turns == Turning::flat) return 0;
  if (source_turns == Turning::both || target_turns == Turning::both)
    return any_round_overlap(source, target);
  source.turn_left(source_turns);
  target.turn_left(target_turns);
  const ConvexClip<GreatCircle, Vector> common(source, target);
  const double area = fan_area(common, common.size());
  return source_turns == target_turns ? area : -area;
}

}  // namespace xgrid
