#pragma once

#include "rows/cpu_rows.hpp"
#include "tiles/geometry.hpp"

#include <span>
#include <vector>

namespace voronoi {

// Gathers the sites that can win in each large tile, and quarters the tile until few are left to
// compare with SIMD. Sites that are too dense or crowded for that go to CpuRows, or if they spread
// far off the map to CpuRealTiles. Call bin, then label, while the sites are still there.
class CpuTiles {
 public:
  CpuTiles(Size size, std::size_t sites, int threads);

  void bin(std::span<const Point> sites);
  void label(std::span<Label> labels);

 private:
  bool label_by_tiles(std::span<Label> labels) const;

  Size size_;
  Bins bins_;
  int threads_;
  bool is_dense_;
  bool suits_rows_ = false;
  std::span<const Point> sites_;
  std::vector<std::uint32_t> starts_;
  std::vector<Site> sorted_;
  CpuRows rows_;
};

}  // namespace voronoi
