// Cells whose edges are great circles, as polygons of unit vectors.
#pragma once

#include "geometry/flat_cell.hpp"

namespace xgrid {

using RoundCell = Polygon<Vector, 4>;  // Counter-clockwise, without repeated corners.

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
  for (int index = 2; index < polygon.size; ++index) {
    const Vector a = polygon.at[0];
    const Vector b = polygon.at[index - 1];
    const Vector c = polygon.at[index];
    area += 2 * arc_tangent(dot(a, cross(b - a, c - a)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }
  return area;
}

ASSAY_HOST_DEVICE inline RoundCell round_cell(const Corners& corners) {
  Vector at[4];
  for (int index = 0; index < 4; ++index) {
    const LonLat corner = corners.at[index];
    at[index] = is_pole(corner) ? Vector{0, 0, corner.lat > 0 ? 1.0 : -1.0} : to_vector(corner);
  }
  RoundCell cell{};
  for (int index = 0; index < 4; ++index) {
    const Vector edge = at[(index + 1) & 3] - at[index];
    if (dot(edge, edge) > 0) cell.add(at[index]);
  }
  if (dot(at[0] + at[2], cross(at[2] - at[0], at[3] - at[1])) < 0) cell.reverse();
  return cell;
}

// The longitudes are those of the flat cell, but an arc may bulge past the latitudes of its ends.
ASSAY_HOST_DEVICE inline Bounds round_bounds(const Corners& corners) {
  Bounds bounds = flat_cell(corners).bounds;
  const RoundCell cell = round_cell(corners);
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
