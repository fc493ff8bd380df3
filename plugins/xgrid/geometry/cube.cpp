#include "geometry/cube.hpp"

#include <array>

namespace xgrid {
namespace {

// Exactly antisymmetric and exactly 1 at the ends, so that faces agree on the corners they share.
std::vector<double> face_coordinates(int n) {
  const double half_edge = std::asin(1 / std::numbers::sqrt3);
  std::vector<double> along(n + 1, 0);
  for (int k = 0; 2 * k < n; ++k) {
    along[n - k] = k == 0 ? 1 : std::numbers::sqrt2 * std::tan(half_edge * (n - 2 * k) / n);
    along[k] = -along[n - k];
  }
  return along;
}

Vector on_face(int face, double a, double b) {
  const std::array<Vector, 6> points{
      {{1, a, b}, {-a, 1, b}, {-a, -b, 1}, {-1, -b, -a}, {b, -1, -a}, {b, a, -1}}};
  return points.at(face) + Vector{0, 0, 0};  // Turns -0 into 0, which atan2 tells apart.
}

Vector stretched(Vector point, const Stretch& stretch) {
  const double square = stretch.factor * stretch.factor;
  const double pull = (1 - square) / (1 + square);
  const double scale = 2 * stretch.factor / (1 + square);
  const Vector moved{scale * point.x, scale * point.y, pull + point.z};
  const SinCos tilt = sin_cos(stretch.focus.lat);
  return normalized({tilt.sin * moved.x - tilt.cos * moved.z, -moved.y,
                     -tilt.sin * moved.z - tilt.cos * moved.x});
}

LonLat turned(LonLat point, double east) {
  const double lon = std::fmod(point.lon + east, 360);
  return {lon < 0 ? std::fmod(lon + 360, 360) : lon, point.lat};
}

}  // namespace

Grid cubed_sphere(int n, double shift, const std::optional<Stretch>& stretch) {
  Grid grid("C" + std::to_string(n));
  const std::vector<double> along = face_coordinates(n);
  const std::size_t side = along.size();
  for (int face = 0; face < 6; ++face) {
    TilePoints points{n, n, false, std::vector(side * side, 0.0), std::vector(side * side, 0.0),
                      {}};
    for (std::size_t corner = 0; corner < side * side; ++corner) {
      Vector point = on_face(face, along[corner % side], along[corner / side]);
      if (stretch) point = stretched(normalized(point), *stretch);
      LonLat placed = turned(to_lon_lat(point), stretch ? stretch->focus.lon : -shift);
      if (stretch && 1 - std::fabs(point.z) < 1e-7) placed.lat = std::copysign(90, point.z);
      points.lons[corner] = placed.lon;
      points.lats[corner] = placed.lat;
    }
    grid.add_tile("tile" + std::to_string(face + 1), std::move(points));
  }
  grid.is_built_global = true;
  return grid;
}

}  // namespace xgrid
