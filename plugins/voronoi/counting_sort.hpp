#pragma once

#include "map.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace voronoi {

// Groups the sites by grid.bin(point), keeping their order within a bin. Bin b is then
// sorted[starts[b]] up to sorted[starts[b + 1]].
template <class Grid>
void sort_into_bins(std::span<const Point> points, const Grid& grid,
                    std::span<std::uint32_t> starts, std::span<Site> sorted) {
  std::fill(starts.begin(), starts.end(), 0);
  for (const Point point : points) ++starts[grid.bin(point)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (auto label = static_cast<Label>(points.size()); label-- > 0;) {
    sorted[--starts[grid.bin(points[label])]] = {points[label], label};
  }
}

}  // namespace voronoi
