#pragma once

#include "geometry/seams.hpp"
#include "remap/slope.hpp"

#include <span>

namespace xgrid {

// The arrays of a StencilView, while they are being filled.
struct StencilRoom {
  std::span<CellIndex> halo;
  std::span<double> seam_weights;
  std::span<double> corner_weights;
};

struct StencilSizes {
  std::size_t halo;
  std::size_t seam_weights;
  std::size_t corner_weights;

  explicit StencilSizes(std::size_t n)
      : halo(24 * n), seam_weights(24 * (n + 1)), corner_weights(48 * n * n) {}
};

StencilView fill_stencil(const Grid& cube, std::span<const TileSeams> seams,
                         const StencilRoom& room, int threads);

}  // namespace xgrid
