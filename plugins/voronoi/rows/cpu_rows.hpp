#pragma once

#include "map.hpp"

#include <span>
#include <vector>

namespace voronoi {

// A distance transform, whose time hardly depends on where the sites are. Only the nearest site of
// each column can win in a row, and the winners come in the order of their columns. The sites must
// be on the map. Call bin, then label.
class CpuRows {
 public:
  CpuRows(Size size, int threads) : size_(size), threads_(threads) {}

  void bin(std::span<const Point> sites);
  void label(std::span<Label> labels) const;

 private:
  Size size_;
  int threads_;
  std::vector<std::uint32_t> starts_;
  std::vector<Site> by_row_;
  std::vector<Site> sites_;             // The distinct ones, by column and then by row.
  std::vector<std::uint32_t> columns_;  // Where each column that has any starts, and the end.
};

}  // namespace voronoi
