// Trigonometry from basic arithmetic alone, so that every CPU and GPU gives the same bits. Angles
// are reduced in degrees, which makes the poles and the date line exact.
#pragma once

#include "geometry/compiler_hints.hpp"

#include <assay/support/host_device.hpp>

#include <cmath>
#include <numbers>

namespace xgrid {

inline constexpr double radians_per_degree = std::numbers::pi / 180;
inline constexpr double sphere_area = 4 * std::numbers::pi;
inline constexpr double earth_radius_m = 6'371'000;
inline constexpr double m2_per_steradian = earth_radius_m * earth_radius_m;

template <class T>
ASSAY_HOST_DEVICE T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
ASSAY_HOST_DEVICE T greater(T a, T b) {
  return b > a ? b : a;
}

template <class T>
ASSAY_HOST_DEVICE T clamped(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

ASSAY_HOST_DEVICE inline int rounded_down(double value) {
  const int truncated = static_cast<int>(value);
  return truncated - (value < truncated ? 1 : 0);
}

struct SinCos {
  double sin;
  double cos;
};

ASSAY_HOST_DEVICE inline SinCos sin_cos(double degrees) {
  const int quarter = rounded_down(degrees * (1.0 / 90) + 0.5);
  const double x = (degrees - 90.0 * quarter) * radians_per_degree;
  const double square = x * x;
  double sin = 0;
  double cos = 0;
  double inverse_factorial = 1 / 355'687'428'096'000.0;  // 17!
  XGRID_UNROLL
  for (int power = 17; power > 1; power -= 2) {
    sin = (inverse_factorial - sin) * square;
    inverse_factorial *= power;
    cos = (inverse_factorial - cos) * square;
    inverse_factorial *= power - 1;
  }
  sin = x - x * sin;
  cos = 1 - cos;
  const SinCos turned = (quarter & 1) != 0 ? SinCos{cos, -sin} : SinCos{sin, cos};
  return (quarter & 2) != 0 ? SinCos{-turned.sin, -turned.cos} : turned;
}

// In radians. The angle is halved until a short series will do.
ASSAY_HOST_DEVICE inline double arc_tangent(double y, double x) {
  double halvings = 1;
  while (16 * std::fabs(y) > x) {
    x += std::sqrt(x * x + y * y);
    halvings *= 2;
  }
  if (y == 0) return 0;
  const double ratio = y / x;
  double sum = 0;
  XGRID_UNROLL
  for (int power = 15; power > 1; power -= 2) sum = (1.0 / power - sum) * (ratio * ratio);
  return halvings * (ratio - ratio * sum);
}

}  // namespace xgrid
