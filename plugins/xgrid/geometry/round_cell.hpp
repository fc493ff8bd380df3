// Cells whose edges are great circles, as polygons of unit vectors.
#pragma once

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
};

// Positive if counter-clockwise. A fan of triangles keeps the digits that a sum of angles loses.
template <int Capacity>
ASSAY_HOST_DEVICE double round_area(const Polygon<Vector, Capacity>& polygon) {
  double area = 0;
  XGRID_KEEP_LOOP
  for (int index = 2; index < polygon.size; ++index) {
    const Vector a = polygon.at[0];
    const Vector b = polygon.at[index - 1];
    const Vector c = polygon.at[index];
    area += 2 * arc_tangent(dot(a, cross(b - a, c - a)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }
  return area;
}

// Counter-clockwise, without repeated corners. Built in place, as a FlatCell is.
struct RoundCell : Polygon<Vector, 4> {
  ASSAY_HOST_DEVICE explicit RoundCell(const Corners& corners) {
    Vector points[4];
    XGRID_UNROLL
    for (int index = 0; index < 4; ++index) {
      const LonLat corner = corners.at[index];
      points[index] =
          is_pole(corner) ? Vector{0, 0, corner.lat > 0 ? 1.0 : -1.0} : to_vector(corner);
    }
    for (int index = 0; index < 4; ++index) {
      const Vector edge = points[(index + 1) & 3] - points[index];
      if (dot(edge, edge) > 0) add(points[index]);
    }
    if (dot(points[0] + points[2], cross(points[2] - points[0], points[3] - points[1])) < 0)
      reverse();
  }
};

// The longitudes are those of the flat cell, but an arc may bulge past the latitudes of its ends.
ASSAY_HOST_DEVICE inline Bounds round_bounds(const Corners& corners) {
  Bounds bounds = FlatCell(corners).bounds;
  for (int index = 0; index < 4 && !corners.is_box; ++index) {
    const LonLat from = corners.at[index];
    const LonLat to = corners.at[(index + 1) & 3];
    // Such an arc may pass just beyond the pole.
    if (!is_pole(from) && !is_pole(to) && passes_over_pole(from, to))
      bounds.east = bounds.west + 360;
  }
  const RoundCell cell(corners);
  for (int index = 0; index < cell.size; ++index) {
    const Vector normal = GreatCircle(cell.at[index], cell.after(index)).normal;
    const double rise_at_start = cross(normal, cell.at[index]).z;
    const double rise_at_end = cross(normal, cell.after(index)).z;
    if (rise_at_start * rise_at_end >= 0) continue;
    const double tilt = std::sqrt(normal.x * normal.x + normal.y * normal.y);
    const double peak = arc_tangent(tilt, std::fabs(normal.z)) / radians_per_degree;
    if (rise_at_start > 0) {
      bounds.north = greater(bounds.north, peak);
    } else {
      bounds.south = lesser(bounds.south, -peak);
    }
  }
  return bounds;
}

ASSAY_HOST_DEVICE inline double round_overlap(const RoundCell& source, const RoundCell& target) {
  double area = 0;
  intersect<GreatCircle>(source, target,
                         [&](const auto& piece, double sign) { area += sign * round_area(piece); });
  return area;
}

}  // namespace xgrid
