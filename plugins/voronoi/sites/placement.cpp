// In long double, whose range holds the extent of any two doubles.
#include "sites/placement.hpp"

#include <algorithm>
#include <numbers>
#include <stdexcept>

namespace voronoi {
namespace {

using Real = long double;

std::int32_t nearest_pixel(Real position) {
  return static_cast<std::int32_t>(std::floor(position + 0.5L));
}

struct Range {
  Real middle;
  Real extent;

  static Range between(Real low, Real high) { return {low + (high - low) / 2, high - low}; }
  static Range of(std::span<const Coordinates> points, int axis) {
    const auto [low, high] =
        std::ranges::minmax(points, {}, [&](const Coordinates& point) { return point[axis]; });
    return between(low[axis], high[axis]);
  }
};

std::vector<Point> fit(std::span<const Coordinates> points, Size size) {
  const std::array<Real, 2> room{size.width - 1.0L, size.height - 1.0L};
  const std::array<Range, 2> ranges{Range::of(points, 0), Range::of(points, 1)};
  Real scale = INFINITY;
  for (const int axis : {0, 1}) {
    if (ranges[axis].extent > 0) scale = std::min(scale, room[axis] / ranges[axis].extent);
  }
  if (std::isinf(scale)) scale = 0;  // All the points are one.
  std::vector<Point> sites;
  sites.reserve(points.size());
  for (const auto& [x, y] : points) {
    sites.push_back({nearest_pixel(room[0] / 2 + (x - ranges[0].middle) * scale),
                     nearest_pixel(room[1] / 2 - (y - ranges[1].middle) * scale)});
  }
  return sites;
}

// The pixels along one side. The step is negative for rows, which go down as y goes up.
struct Axis {
  Real middle;
  Real step;
  std::int32_t count;

  std::vector<double> centres() const {
    std::vector<double> all(count);
    for (std::int32_t index = 0; index < count; ++index)
      all[index] = static_cast<double>(middle + (index - (count - 1) / 2.0L) * step);
    if (std::isinf(all.front()) || std::isinf(all.back()))
      throw std::range_error("the map around these points reaches beyond 1.8e308");
    return all;
  }
  std::int32_t pixel_at(Real from_middle) const {
    return nearest_pixel(std::clamp((count - 1) / 2.0L + from_middle / step, 0.0L, count - 1.0L));
  }
};

// The least that lets the outer pixels' centres span both extents, or 0 if any would do. A side of
// one pixel can span nothing, and does not count.
Real step_for(Real across, Real down, Size size) {
  return std::max(size.width > 1 ? across / (size.width - 1) : 0,
                  size.height > 1 ? down / (size.height - 1) : 0);
}

Placed on_plane(std::span<const Coordinates> points, Size size) {
  const Range xs = Range::of(points, 0);
  const Range ys = Range::of(points, 1);
  const Real least = step_for(xs.extent, ys.extent, size);
  const Real step = least > 0 ? least : 1;
  const Axis across{xs.middle, step, size.width};
  const Axis down{ys.middle, -step, size.height};
  Placed placed{{}, across.centres(), down.centres(), {}};

  // The box around the points and the pixels shrinks to a longer side of 1.
  const auto reach = [](const Range& range, const std::vector<double>& centres) {
    return std::max({range.extent / 2, std::abs(centres.front() - range.middle),
                     std::abs(centres.back() - range.middle)});
  };
  const Real side = 2 * std::max(reach(xs, placed.pixel_x), reach(ys, placed.pixel_y));
  const auto shrunk = [&](Real value, const Range& range) {
    return side > 0 ? static_cast<double>((value - range.middle) / side) : 0;
  };
  for (const double x : placed.pixel_x) placed.map.columns.push_back({shrunk(x, xs), 0});
  for (const double y : placed.pixel_y) placed.map.rows.push_back({1, shrunk(y, ys)});
  for (const auto& [x, y] : points) {
    placed.map.sites.push_back({shrunk(x, xs), 0, shrunk(y, ys)});
    placed.pixels.push_back({across.pixel_at(x - xs.middle), down.pixel_at(y - ys.middle)});
  }
  return placed;
}

// Exact at right angles, so that a pole is one place whatever its longitude, as are 180° and -180°.
std::pair<Real, Real> cos_and_sin(Real degrees) {
  const Real turned = std::remainder(degrees, 360.0L);
  const Real quadrant = std::round(turned / 90);
  const Real radians = (turned - 90 * quadrant) * std::numbers::pi_v<Real> / 180;
  std::pair result{std::cos(radians), std::sin(radians)};
  for (int turns = static_cast<int>(quadrant) & 3; turns > 0; --turns)
    result = {-result.second, result.first};
  return result;
}

// The file's own range, unless an arc that crosses its ends is much shorter.
Range longitudes_of(std::span<const Coordinates> points) {
  const Range own = Range::of(points, 0);
  std::vector<Real> sorted;
  sorted.reserve(points.size() + 1);
  for (const Coordinates& point : points) sorted.push_back(std::remainder(point[0], 360.0L));
  std::ranges::sort(sorted);
  sorted.push_back(sorted[0] + 360);
  Range arc{0, INFINITY};
  for (std::size_t after = 1; after < sorted.size(); ++after) {
    const Range other = Range::between(sorted[after] - 360, sorted[after - 1]);
    if (other.extent < arc.extent) arc = other;
  }
  if (own.extent <= 360 && arc.extent >= 0.75L * own.extent) return own;
  return {std::remainder(arc.middle, 360.0L), arc.extent};
}

// Longitudes and latitudes are evenly spaced, with square pixels at the middle latitude, unless the
// map would then be more than the globe.
Placed on_earth(std::span<const Coordinates> points, Size size) {
  const Range longitudes = longitudes_of(points);
  const Range latitudes = Range::of(points, 1);
  const Real shortening = cos_and_sin(latitudes.middle).first;
  const Real least = step_for(longitudes.extent * shortening, latitudes.extent, size);
  const Real step = least > 0 ? least : 360;
  const Real step_east =
      step * size.width < 360 * shortening ? step / shortening : 360.0L / size.width;
  const Real step_north = std::min(step, 180.0L / size.height);
  const Real leeway = std::max(90 - step_north * size.height / 2, 0.0L);
  const Axis across{longitudes.middle, step_east, size.width};
  const Axis down{std::clamp(latitudes.middle, -leeway, leeway), -step_north, size.height};
  Placed placed{{}, across.centres(), down.centres(), {}};

  const auto narrow = [](Real value) { return static_cast<double>(value); };
  for (const double longitude : placed.pixel_x) {
    const auto [x, y] = cos_and_sin(longitude);
    placed.map.columns.push_back({narrow(x), narrow(y)});
  }
  for (const double latitude : placed.pixel_y) {
    const auto [radius, z] = cos_and_sin(latitude);
    placed.map.rows.push_back({narrow(radius), narrow(z)});
  }
  for (const auto& [longitude, latitude] : points) {
    const auto [x, y] = cos_and_sin(longitude);
    const auto [radius, z] = cos_and_sin(latitude);
    placed.map.sites.push_back({narrow(radius * x), narrow(radius * y), narrow(z)});
    placed.pixels.push_back({across.pixel_at(std::remainder(longitude - across.middle, 360.0L)),
                             down.pixel_at(latitude - down.middle)});
  }
  return placed;
}

}  // namespace

Placed place(std::span<const Coordinates> points, Placement placement, Size size) {
  if (placement == Placement::earth) return on_earth(points, size);
  if (placement == Placement::plane) return on_plane(points, size);
  Placed placed;
  if (placement == Placement::fit) {
    placed.pixels = fit(points, size);
  } else {
    for (const auto& [x, y] : points) placed.pixels.push_back({nearest_pixel(x), nearest_pixel(y)});
  }
  return placed;
}

}  // namespace voronoi
