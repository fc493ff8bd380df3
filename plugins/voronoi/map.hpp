// The problem: label each pixel with the index of its nearest site, ties going to the lowest.
#pragma once

#include <assay/support/host_device.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace voronoi {

// Bounds the sides of a map and, in both directions, the coordinates of sites, which may lie
// outside it. Within this, the difference of two squared distances across a tile fits in 32 bits.
inline constexpr std::int32_t max_coordinate = 1 << 23;

using Label = std::uint32_t;

struct alignas(8) Point {
  std::int32_t x;
  std::int32_t y;

  friend bool operator==(Point, Point) = default;
};

struct Size {
  std::int32_t width;
  std::int32_t height;

  ASSAY_HOST_DEVICE std::size_t pixels() const { return offset({0, height}); }
  ASSAY_HOST_DEVICE std::size_t offset(Point pixel) const {
    return static_cast<std::size_t>(pixel.y) * width + pixel.x;
  }
  ASSAY_HOST_DEVICE bool holds(Point point) const {
    return point.x >= 0 && point.x < width && point.y >= 0 && point.y < height;
  }
  ASSAY_HOST_DEVICE Point pixel(std::size_t offset) const {
    return {static_cast<std::int32_t>(offset % width), static_cast<std::int32_t>(offset / width)};
  }
};

// A site that has been moved from its place in the list.
struct alignas(16) Site {
  Point at;
  Label label;
};

ASSAY_HOST_DEVICE inline std::int64_t squared_distance(Point from, Point to) {
  const std::int32_t dx = to.x - from.x;
  const std::int32_t dy = to.y - from.y;
  return std::int64_t{dx} * dx + std::int64_t{dy} * dy;
}

ASSAY_HOST_DEVICE inline std::int32_t clamped(std::int32_t value, std::int32_t low,
                                              std::int32_t high) {
  const std::int32_t raised = value < low ? low : value;
  return raised > high ? high : raised;
}

ASSAY_HOST_DEVICE inline std::int32_t divide_up(std::int32_t length, std::int32_t step) {
  return (length + step - 1) / step;
}

// The best site so far for one pixel, whatever order they are offered in.
struct Nearest {
  std::int64_t distance = INT64_MAX;  // Squared.
  Label label = 0;

  ASSAY_HOST_DEVICE void offer(Point pixel, Site site) {
    const std::int64_t offered = squared_distance(pixel, site.at);
    if (offered < distance || (offered == distance && site.label < label)) {
      distance = offered;
      label = site.label;
    }
  }
};

// On one thread.
template <class LabelOf>
void for_each_pixel(Size size, std::span<Label> labels, LabelOf label_of) {
  for (std::int32_t y = 0; y < size.height; ++y) {
    for (std::int32_t x = 0; x < size.width; ++x) labels[size.offset({x, y})] = label_of({x, y});
  }
}

}  // namespace voronoi
