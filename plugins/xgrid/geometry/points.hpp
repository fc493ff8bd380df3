#pragma once

#include "geometry/trig.hpp"

namespace xgrid {

// In degrees.
struct LonLat {
  double lon;
  double lat;
};

struct Vector {
  double x;
  double y;
  double z;
};

ASSAY_HOST_DEVICE inline Vector operator+(Vector a, Vector b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
ASSAY_HOST_DEVICE inline Vector operator-(Vector a, Vector b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
ASSAY_HOST_DEVICE inline Vector operator*(double factor, Vector a) {
  return {factor * a.x, factor * a.y, factor * a.z};
}
ASSAY_HOST_DEVICE inline double dot(Vector a, Vector b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
ASSAY_HOST_DEVICE inline Vector cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
ASSAY_HOST_DEVICE inline double length(Vector a) {
  return std::sqrt(dot(a, a));
}
ASSAY_HOST_DEVICE inline Vector normalized(Vector a) {
  return (1 / length(a)) * a;
}

ASSAY_HOST_DEVICE inline Vector direction(SinCos lon, SinCos lat) {
  return {lat.cos * lon.cos, lat.cos * lon.sin, lat.sin};
}
ASSAY_HOST_DEVICE inline Vector to_vector(LonLat point) {
  return direction(sin_cos(point.lon), sin_cos(point.lat));
}

// The longitude is in [0, 360).
inline LonLat to_lon_lat(Vector a) {
  double lon = std::atan2(a.y, a.x) / radians_per_degree;
  if (lon < 0) lon += 360;
  return {lon < 360 ? lon : 0, std::atan2(a.z, std::hypot(a.x, a.y)) / radians_per_degree};
}

// Between unit vectors, in radians.
inline double arc_length(Vector a, Vector b) {
  return std::atan2(length(cross(a, b - a)), dot(a, b));
}

// A box between two meridians and two parallels, in degrees. west <= east, in any turn of the
// circle.
struct Bounds {
  double west;
  double east;
  double south;
  double north;
};

// The fewest turns of the circle that move b's east side beyond a's west side.
ASSAY_HOST_DEVICE inline int first_turn(const Bounds& a, const Bounds& b) {
  return rounded_down((a.west - b.east) * (1.0 / 360)) + 1;
}

// Bounds that hold both.
ASSAY_HOST_DEVICE inline Bounds joined(const Bounds& a, const Bounds& b) {
  const double shift =
      360.0 * rounded_down((a.west + a.east - b.west - b.east) * (0.5 / 360) + 0.5);
  const double west = lesser(a.west, b.west + shift);
  return {west, lesser(greater(a.east, b.east + shift), west + 360), lesser(a.south, b.south),
          greater(a.north, b.north)};
}

// False for boxes that only touch.
ASSAY_HOST_DEVICE inline bool meet(const Bounds& a, const Bounds& b) {
  return a.south < b.north && b.south < a.north && b.west + 360.0 * first_turn(a, b) < a.east;
}

}  // namespace xgrid
