// Area and moments on the unit sphere of a region with straight edges in longitude and latitude.
#pragma once

#include "geometry/points.hpp"

namespace xgrid {

// The moments are those of fregrid, in radians: the integrals of (lon - lon0) cos(lat), by the
// trapezoid rule along each edge, and of lat - lat0, about some point (lon0, lat0).
struct Measures {
  double area = 0;
  double east = 0;
  double north = 0;
};

// Green's theorem, as a power series about a latitude inside the region. Unlike differences of
// sines, that keeps its digits for small cells and near the poles.
template <bool WithMoments>
class FlatIntegral {
 public:
  // Edges are given in degrees from `origin`, and stay within `reach` degrees of its latitude.
  // Moments are taken about `pivot`.
  ASSAY_HOST_DEVICE FlatIntegral(LonLat origin, double reach, LonLat pivot)
      : lat_(sin_cos(origin.lat)),
        lever_{origin.lon - pivot.lon, origin.lat - pivot.lat},
        reach_(reach) {}

  // Of a counter-clockwise path. Edges along a meridian add nothing.
  ASSAY_HOST_DEVICE void add(LonLat from, LonLat to, double sign = 1) {
    const double width = sign * (to.lon - from.lon);
    add_series(width, from.lat, to.lat);
    if constexpr (WithMoments) {
      east_ -= width * ((from.lon + lever_.lon) * squared_cosines(from.lat) +
                        (to.lon + lever_.lon) * squared_cosines(to.lat));
    }
  }

  // Edges along one parallel, given the sums of their changes in longitude and in its square.
  ASSAY_HOST_DEVICE void add_level(double lat, double width, double squares) {
    add_series(width, lat, lat);
    if constexpr (WithMoments) east_ -= (squares + 2 * width * lever_.lon) * squared_cosines(lat);
  }

  ASSAY_HOST_DEVICE void add_to(Measures& total) const {
    total.area += area_ * radians_per_degree;
    if constexpr (WithMoments) {
      total.east += east_ * (radians_per_degree * radians_per_degree / 2);
      total.north += (north_ + area_ * lever_.lat * radians_per_degree) * radians_per_degree;
    }
  }

 private:
  // Means along an edge, with t the latitude from the origin.
  struct Series {
    double odd = 0;         // sin t
    double even = 0;        // 1 - cos t
    double north_odd = 0;   // sin t - t cos t
    double north_even = 0;  // 1 - cos t - t sin t
  };

  template <int Pairs>
  ASSAY_HOST_DEVICE static Series mean_along(double a, double b) {
    Series series;
    double power = 1;   // a^k
    double spread = 1;  // a^k + a^(k-1) b + ... + b^k, which is k + 1 times the mean of t^k
    double coefficient = 1;
    XGRID_UNROLL
    for (int pair = 0; pair < Pairs; ++pair) {
      power *= a;
      spread = spread * b + power;
      coefficient /= 2 * pair + 2;
      series.odd += coefficient * spread;
      series.north_odd -= (2 * pair * coefficient) * spread;
      power *= a;
      spread = spread * b + power;
      coefficient /= 2 * pair + 3;
      series.even += coefficient * spread;
      series.north_even -= ((2 * pair + 1) * coefficient) * spread;
      coefficient = -coefficient;
    }
    return series;
  }

  XGRID_RARE ASSAY_HOST_DEVICE static Series long_mean_along(double a, double b, double reach) {
    return reach < 4 ? mean_along<5>(a, b) : mean_along<12>(a, b);
  }

  // Each length of series leaves an error below 1e-15 of the area.
  ASSAY_HOST_DEVICE Series series_between(double from_lat, double to_lat) const {
    const double a = from_lat * radians_per_degree;
    const double b = to_lat * radians_per_degree;
    return reach_ < 0.15 ? mean_along<3>(a, b) : long_mean_along(a, b, reach_);
  }

  ASSAY_HOST_DEVICE void add_series(double width, double from_lat, double to_lat) {
    const Series series = series_between(from_lat, to_lat);
    area_ -= width * (lat_.cos * series.odd - lat_.sin * series.even);
    if constexpr (WithMoments) {
      north_ += width * (lat_.cos * series.north_even + lat_.sin * series.north_odd);
    }
  }

  // The integral of cos^2 from the origin's latitude.
  ASSAY_HOST_DEVICE double squared_cosines(double lat) const {
    const Series at = series_between(lat, lat);
    const SinCos t{at.odd, 1 - at.even};
    const double cos_of_sum =
        (lat_.cos * lat_.cos - lat_.sin * lat_.sin) * t.cos - 2 * lat_.sin * lat_.cos * t.sin;
    return (lat * radians_per_degree + cos_of_sum * t.sin) / 2;
  }

  SinCos lat_;
  LonLat lever_;
  double reach_;
  double area_ = 0;
  double east_ = 0;
  double north_ = 0;
};

}  // namespace xgrid
