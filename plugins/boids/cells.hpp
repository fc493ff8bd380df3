// Dividing the cube into cells.
#pragma once

#include "rules.hpp"

#include <algorithm>

namespace boids {

// How far to look for neighbours: the largest radius, and a margin for rounding in distances.
ASSAY_HOST_DEVICE inline float reach_of(const Rules& rules) {
  return rules.largest_radius * 1.0001F;
}

// Equal cells along one side of the cube.
struct Axis {
  // `wanted` is rounded down, to at least one.
  Axis(float scene_scale, double wanted)
      : cells(static_cast<int>(std::max(1.0, wanted))),
        origin(-scene_scale),
        width(2 * scene_scale / static_cast<float>(cells)),
        cells_per_length(1 / width) {}

  // Never decreases with the coordinate, so the cells of an interval's ends enclose all within it.
  ASSAY_HOST_DEVICE int cell(float coordinate) const {
    const float unbounded = (coordinate - origin) * cells_per_length;
#ifdef __CUDA_ARCH__
    return static_cast<int>(min(__float2uint_rz(unbounded), cells - 1U));  // It saturates at 0.
#else
    return static_cast<int>(std::clamp(unbounded, 0.0F, static_cast<float>(cells - 1)));
#endif
  }

  int cells;
  float origin;
  float width;
  float cells_per_length;
};

}  // namespace boids
