#pragma once

#include "tiles/geometry.hpp"

#include <span>
#include <vector>

namespace voronoi {

// Gathers the sites that can win in each large tile, and quarters the tile until few are left to
// compare with SIMD. Call bin, then label.
class CpuTiles {
 public:
  CpuTiles(Size size, std::size_t sites, int threads)
      : size_(size),
        bins_(Bins::of(size, sites)),
        threads_(threads),
        starts_(bins_.count() + 1),
        sorted_(sites) {}

  void bin(std::span<const Point> sites);
  void label(std::span<Label> labels) const;

 private:
  Size size_;
  Bins bins_;
  int threads_;
  std::vector<std::uint32_t> starts_;
  std::vector<Site> sorted_;
};

}  // namespace voronoi
