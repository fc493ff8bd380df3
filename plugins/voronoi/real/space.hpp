// The problem on real points. The plane and the sphere both lie in three dimensions, where the
// nearest site by a straight line is also the nearest along the surface.
#pragma once

#include "map.hpp"

#include <cmath>
#include <vector>

namespace voronoi {

struct Vector {
  double x;
  double y;
  double z;

  ASSAY_HOST_DEVICE Vector operator+(Vector other) const {
    return {x + other.x, y + other.y, z + other.z};
  }
  ASSAY_HOST_DEVICE Vector operator-(Vector other) const {
    return {x - other.x, y - other.y, z - other.z};
  }
  ASSAY_HOST_DEVICE Vector operator*(double factor) const {
    return {x * factor, y * factor, z * factor};
  }
  ASSAY_HOST_DEVICE bool operator==(Vector other) const {
    return x == other.x && y == other.y && z == other.z;
  }
};

ASSAY_HOST_DEVICE inline double dot(Vector left, Vector right) {
  return left.x * right.x + left.y * right.y + left.z * right.z;
}

ASSAY_HOST_DEVICE inline Vector cross(Vector left, Vector right) {
  return {left.y * right.z - left.z * right.y, left.z * right.x - left.x * right.z,
          left.x * right.y - left.y * right.x};
}

ASSAY_HOST_DEVICE inline double length(Vector vector) {
  return std::sqrt(dot(vector, vector));
}

// On Earth, the cosine and sine of the longitude. On the plane, x and 0.
struct Column {
  double x;
  double y;
};

// On Earth, the cosine and sine of the latitude. On the plane, 1 and y.
struct Row {
  double radius;
  double z;
};

// Sites that are no more than this further than the nearest are tied with it. It is well above
// rounding, so that a true tie is one however the distances are computed.
inline constexpr double usual_tie = 0x1p-47;

// No site is ruled out by less than this distance, which covers a tie and rounding.
inline constexpr double margin = 0x1p-46;

// Pixels and sites lie in the unit ball.
struct Surface {
  Size size;
  const Column* columns;
  const Row* rows;
  double tie = usual_tie;

  // With fma here and in squared_distance, no compiler can round differently from another.
  ASSAY_HOST_DEVICE Vector at(Point pixel) const {
    const Column column = columns[pixel.x];
    const Row row = rows[pixel.y];
    return {std::fma(row.radius, column.x, 0.0), std::fma(row.radius, column.y, 0.0), row.z};
  }
};

ASSAY_HOST_DEVICE inline double squared_distance(Vector from, Vector to) {
  const Vector gap = to - from;
  return std::fma(gap.x, gap.x, std::fma(gap.y, gap.y, gap.z * gap.z));
}

// The square of a distance that is longer by so much than the one with this square.
ASSAY_HOST_DEVICE inline double lengthened(double square, double by) {
  return std::fma(by, 2 * std::sqrt(square) + by, square);
}

struct RealSite {
  Vector at;
  Label label;
};

// The label of a pixel, if site_at(0) to site_at(count - 1) include all that could win it.
template <class SiteAt>
ASSAY_HOST_DEVICE Label nearest_among(const Surface& surface, Point pixel, std::size_t count,
                                      SiteAt site_at) {
  const Vector point = surface.at(pixel);
  double least = INFINITY;
  double second = INFINITY;
  std::size_t nearest = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const double square = squared_distance(point, site_at(index).at);
    if (square >= second) continue;
    second = square < least ? least : square;
    if (square < least) least = square, nearest = index;
  }
  const double limit = lengthened(least, surface.tie);
  Label lowest = site_at(nearest).label;
  for (std::size_t index = 0; second <= limit && index < count; ++index) {
    const RealSite site = site_at(index);
    if (site.label < lowest && squared_distance(point, site.at) <= limit) lowest = site.label;
  }
  return lowest;
}

// Whole pixels as real points. Their squared distances are exact, so they need a tie of 0.
ASSAY_HOST_DEVICE inline Vector as_real(Point point) {
  constexpr double scale = 0.5 / max_coordinate;
  return {point.x * scale, 0, point.y * scale};
}

// A whole problem, in host memory.
struct RealMap {
  std::vector<Column> columns;
  std::vector<Row> rows;
  std::vector<Vector> sites;

  static RealMap of_pixels(Size size, std::span<const Point> sites) {
    RealMap map;
    for (std::int32_t x = 0; x < size.width; ++x) map.columns.push_back({as_real({x, 0}).x, 0});
    for (std::int32_t y = 0; y < size.height; ++y) map.rows.push_back({1, as_real({0, y}).z});
    for (const Point site : sites) map.sites.push_back(as_real(site));
    return map;
  }

  Surface surface(double tie = usual_tie) const {
    const Size size{static_cast<std::int32_t>(columns.size()),
                    static_cast<std::int32_t>(rows.size())};
    return {size, columns.data(), rows.data(), tie};
  }
};

}  // namespace voronoi
