// What a cell with great circles for edges has in common with a box of meridians and parallels.
//
// By Green's theorem it is the integral of depth d(longitude) round the cell, within the box's
// meridians. Depth is sin(latitude) measured down from the box's north side, and it stops at the
// south side. Since it is 0 at the north pole, that pole may be anywhere in or on the cell. A
// southern cell is mirrored. Each edge is taken by itself, and no polygon is stored.
#pragma once

#include "geometry/round_cell.hpp"

namespace xgrid {

class Parallel {
 public:
  ASSAY_HOST_DEVICE explicit Parallel(double lat) : lat_(sin_cos(lat)) {
    depth = lat_.sin > 0 ? lat_.cos * lat_.cos / (1 + lat_.sin) : 1 - lat_.sin;
  }

  // Positive north of it. Near the pole, z has too few digits to tell.
  ASSAY_HOST_DEVICE double side(Vector point) const {
    if (lat_.sin < 0.7 || point.z < 0) return point.z - lat_.sin;
    return lat_.cos * lat_.cos - (point.x * point.x + point.y * point.y);
  }

  // Where the circle with this unit normal crosses it: northward if `way` is 1, southward if -1.
  ASSAY_HOST_DEVICE Vector crossing(Vector normal, double way) const {
    const double tilt = normal.x * normal.x + normal.y * normal.y;
    const double up = lat_.sin * normal.z;
    const double along = way * std::sqrt(greater(lat_.cos * lat_.cos * tilt - up * up, 0.0));
    const double scale = 1 / tilt;
    return {-(up * normal.x + along * normal.y) * scale, (along * normal.x - up * normal.y) * scale,
            lat_.sin};
  }

  double depth;  // Below the pole: 1 - sin(latitude).

 private:
  SinCos lat_;
};

class BoxIntegral {
 public:
  // The box is narrower than 180 degrees.
  ASSAY_HOST_DEVICE explicit BoxIntegral(const Bounds& box)
      : west_(sin_cos(box.west)), east_(sin_cos(box.east)), south_(box.south), north_(box.north) {}

  ASSAY_HOST_DEVICE double along(Vector from, Vector to) const {
    double enters = 0;
    double leaves = 1;
    const auto keep_positive = [&](double at_from, double at_to) {
      if (at_from <= 0 && at_to <= 0) leaves = 0;
      if (at_from < 0 && at_to > 0) enters = greater(enters, at_from / (at_from - at_to));
      if (at_from > 0 && at_to < 0) leaves = lesser(leaves, at_from / (at_from - at_to));
    };
    keep_positive(east_of(west_, from), east_of(west_, to));
    keep_positive(-east_of(east_, from), -east_of(east_, to));
    const GreatCircle circle(from, to);
    if (enters >= leaves || circle.normal.z == 0) return 0;
    const Vector normal = normalized(circle.normal);
    Vector start = enters > 0 ? GreatCircle::between(from, to, enters) : from;
    const Vector end = leaves < 1 ? GreatCircle::between(from, to, leaves) : to;
    const double rise = circle.rise(start);
    double total = 0;
    XGRID_KEEP_LOOP
    for (int pieces = rise * circle.rise(end) < 0 ? 2 : 1; pieces > 0; --pieces) {
      const Vector stop = pieces == 1 ? end : summit(normal, rise > 0 ? 1 : -1);
      total += along_slope(start, stop, normal);
      start = stop;
    }
    return total;
  }

 private:
  ASSAY_HOST_DEVICE static double east_of(SinCos meridian, Vector point) {
    return meridian.cos * point.y - meridian.sin * point.x;
  }

  // The circle's northernmost point, or with a sign of -1 its southernmost.
  ASSAY_HOST_DEVICE static Vector summit(Vector normal, double sign) {
    return sign * normalized({-normal.x * normal.z, -normal.y * normal.z,
                              normal.x * normal.x + normal.y * normal.y});
  }

  ASSAY_HOST_DEVICE static double about_axis(Vector a, Vector b) {
    return a.x * (b.y - a.y) - a.y * (b.x - a.x);
  }

  // In radians of longitude.
  ASSAY_HOST_DEVICE static double sweep(Vector a, Vector b) {
    return arc_tangent(about_axis(a, b), a.x * b.x + a.y * b.y);
  }

  // An arc between the meridians that only rises, or only falls.
  ASSAY_HOST_DEVICE double along_slope(Vector a, Vector b, Vector normal) const {
    if (north_.side(a) >= 0 && north_.side(b) >= 0) return 0;
    const double height = south_.depth - north_.depth;
    if (south_.side(a) <= 0 && south_.side(b) <= 0) return height * sweep(a, b);
    const Vector enters = within(a, normal, 1);
    const Vector leaves = within(b, normal, -1);
    const double below = south_.side(a) < 0   ? sweep(a, enters)
                         : south_.side(b) < 0 ? sweep(leaves, b)
                                              : 0;
    const double to_pole =
        2 * arc_tangent(about_axis(enters, leaves), 1 + enters.z + leaves.z + dot(enters, leaves));
    return height * below + (to_pole - north_.depth * sweep(enters, leaves));
  }

  // The end of an arc, moved along it into the box: forward if `way` is 1, backward if -1.
  ASSAY_HOST_DEVICE Vector within(Vector end, Vector normal, double way) const {
    const bool is_below = south_.side(end) < 0;
    if (!is_below && north_.side(end) <= 0) return end;
    const Parallel crossed = is_below ? south_ : north_;
    return crossed.crossing(normal, is_below ? way : -way);
  }

  SinCos west_;
  SinCos east_;
  Parallel south_;
  Parallel north_;
};

// Negative for a clockwise cell.
ASSAY_HOST_DEVICE inline double mixed_overlap(Quad<Vector> cell, Bounds box) {
  const bool is_southern = cell.at[0].z + cell.at[1].z + cell.at[2].z + cell.at[3].z < 0;
  if (is_southern) {
    for (Vector& corner : cell.at) corner.z = -corner.z;
    box = {box.west, box.east, -box.north, -box.south};
  }
  double area = 0;
  XGRID_KEEP_LOOP
  for (int lune = 0; box.west + 120.0 * lune < box.east; ++lune) {
    const BoxIntegral integral({box.west + 120.0 * lune,
                                lesser(box.west + 120.0 * (lune + 1), box.east), box.south,
                                box.north});
    XGRID_KEEP_LOOP
    for (int edge = 0; edge < 4; ++edge) {
      area += integral.along(cell.at[0], cell.at[1]);
      cell = {{cell.at[1], cell.at[2], cell.at[3], cell.at[0]}};  // Fixed indices need no memory.
    }
  }
  return is_southern ? -area : area;
}

}  // namespace xgrid
