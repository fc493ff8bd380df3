#pragma once

#include "map.hpp"

#include <array>

namespace voronoi {

struct Tile {
  Point origin;
  Size size;  // Cut off at the map's edges.

  ASSAY_HOST_DEVICE static Tile at(Point origin, std::int32_t side, Size map) {
    return {origin,
            {clamped(map.width - origin.x, 0, side), clamped(map.height - origin.y, 0, side)}};
  }
  ASSAY_HOST_DEVICE bool empty() const { return size.width == 0 || size.height == 0; }
  ASSAY_HOST_DEVICE Point centre() const {
    return {origin.x + size.width / 2, origin.y + size.height / 2};
  }
};

// How many it takes across and down to cover the map.
ASSAY_HOST_DEVICE inline Size tiles_of(Size map, std::int32_t side) {
  return {divide_up(map.width, side), divide_up(map.height, side)};
}

inline std::array<Point, 4> quarters(Point origin, std::int32_t side) {
  const Point middle{origin.x + side / 2, origin.y + side / 2};
  return {origin, {middle.x, origin.y}, {origin.x, middle.y}, middle};
}

}  // namespace voronoi
