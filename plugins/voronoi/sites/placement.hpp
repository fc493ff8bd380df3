// Where a file's points and the map's pixels lie with respect to each other.
#pragma once

#include "real/space.hpp"

#include <array>
#include <span>
#include <string>
#include <vector>

namespace voronoi {

using Coordinates = std::array<double, 2>;

enum class Placement : std::uint8_t {
  earth,  // Degrees east and north.
  plane,  // Framed like `fit`, and not rounded.
  fit,    // Scaled alike on both axes to fill the map, centred, with y up, and rounded to pixels.
  pixels  // Rounded to the nearest pixel, with y down; they may lie outside the map.
};

// In the order of the enumeration.
inline std::vector<std::string> placement_names() {
  return {"earth", "plane", "fit", "pixels"};
}

struct Placed {
  std::vector<Point> pixels;  // The nearest to each point.
  // The rest is empty for `fit` and `pixels`.
  std::vector<double> pixel_x;  // The centre of each column, in the points' units.
  std::vector<double> pixel_y;
  RealMap map;
};

// There must be a point, and they must be within the limits of the placement.
Placed place(std::span<const Coordinates> points, Placement placement, Size size);

}  // namespace voronoi
