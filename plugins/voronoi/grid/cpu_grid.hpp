#pragma once

#include "counting_sort.hpp"
#include "grid/ring_search.hpp"

#include <vector>

namespace voronoi {

// On one thread. Call bin, then label.
class CpuGrid {
 public:
  CpuGrid(Size size, std::size_t sites, std::int32_t bins)
      : size_(size),
        grid_(Grid::of(size, bins, sites)),
        starts_(grid_.count() + 1),
        sorted_(sites) {}

  void bin(std::span<const Point> sites) { sort_into_bins(sites, grid_, starts_, sorted_); }
  void label(std::span<Label> labels) const {
    for_each_pixel(size_, labels, RingSearch{grid_, starts_.data(), sorted_.data()});
  }

 private:
  Size size_;
  Grid grid_;
  std::vector<std::uint32_t> starts_;
  std::vector<Site> sorted_;
};

}  // namespace voronoi
