#pragma once

#include "map.hpp"

#include <span>
#include <vector>

namespace voronoi {

// A distance transform, whose time hardly depends on how the sites crowd. Only the nearest site of
// each column can win in a row, and the winners come in the order of their columns. Call bin, then
// label.
class CpuRows {
 public:
  CpuRows(Size size, int threads) : size_(size), threads_(threads) {}

  // Its time and memory grow with the box around the sites, which should not dwarf the map.
  bool suits(std::span<const Point> sites) const;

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
