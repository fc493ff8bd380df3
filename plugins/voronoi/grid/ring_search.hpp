// The classic grid: each pixel searches rings of bins around its own until the answer is certain.
#pragma once

#include "map.hpp"

#include <algorithm>
#include <cmath>

namespace voronoi {

// Sites outside the map belong to the bins on its edge.
struct Grid {
  Size cell;
  std::int32_t columns;
  std::int32_t rows;

  // At most `bins` along each side; for 0, square bins of about two sites.
  static Grid of(Size map, std::int32_t bins, std::size_t sites) {
    const double side =
        std::sqrt(2.0 * static_cast<double>(map.pixels()) / static_cast<double>(sites));
    // On a map thinner than that, the bins must be longer to hold as many.
    const double along = side * side / std::min(map.width, map.height);
    const auto square = static_cast<std::int32_t>(std::ceil(std::max(side, along)));
    const Size cell = bins > 0 ? Size{divide_up(map.width, bins), divide_up(map.height, bins)}
                               : Size{square, square};
    return {cell, divide_up(map.width, cell.width), divide_up(map.height, cell.height)};
  }

  std::size_t count() const { return static_cast<std::size_t>(columns) * rows; }
  ASSAY_HOST_DEVICE std::uint32_t bin(Point point) const {
    return clamped(point.y / cell.height, 0, rows - 1) * columns +
           clamped(point.x / cell.width, 0, columns - 1);
  }
};

struct RingSearch {
  Grid grid;
  const std::uint32_t* starts;
  const Site* sites;

  ASSAY_HOST_DEVICE Label operator()(Point pixel) const {
    const Point home{pixel.x / grid.cell.width, pixel.y / grid.cell.height};
    Nearest nearest;
    for (std::int32_t ring = 0;; ++ring) {
      search_ring(pixel, home, ring, nearest);
      const std::int64_t across = gap(pixel.x, home.x, ring, grid.cell.width, grid.columns);
      const std::int64_t down = gap(pixel.y, home.y, ring, grid.cell.height, grid.rows);
      const std::int64_t unsearched = across < down ? across : down;
      // Strictly further: an unseen site at the same distance could have a lower index.
      if (unsearched == nothing_left || unsearched * unsearched > nearest.distance) {
        return nearest.label;
      }
    }
  }

 private:
  static constexpr std::int32_t nothing_left = INT32_MAX;

  // Along one axis, the distance to the nearest coordinate beyond the rings searched.
  ASSAY_HOST_DEVICE static std::int32_t gap(std::int32_t at, std::int32_t home, std::int32_t ring,
                                            std::int32_t cell, std::int32_t bins) {
    const std::int32_t before = home > ring ? at - (home - ring) * cell + 1 : nothing_left;
    const std::int32_t after =
        home + ring + 1 < bins ? (home + ring + 1) * cell - at : nothing_left;
    return before < after ? before : after;
  }

  ASSAY_HOST_DEVICE void search_ring(Point pixel, Point home, std::int32_t ring,
                                     Nearest& nearest) const {
    const auto search = [&](std::int32_t row, std::int32_t first, std::int32_t last) {
      const std::uint32_t* bins = starts + row * grid.columns;
      for (std::uint32_t index = bins[first]; index < bins[last + 1]; ++index) {
        nearest.offer(pixel, sites[index]);
      }
    };
    const std::int32_t left = home.x - ring;
    const std::int32_t right = home.x + ring;
    const std::int32_t highest = grid.columns - 1;
    const std::int32_t top = home.y - ring;
    const std::int32_t bottom = home.y + ring;
    if (top >= 0) search(top, clamped(left, 0, highest), clamped(right, 0, highest));
    if (ring > 0 && bottom < grid.rows)
      search(bottom, clamped(left, 0, highest), clamped(right, 0, highest));
    if (left < 0 && right > highest) return;
    for (std::int32_t row = top < 0 ? 0 : top + 1; row < bottom && row < grid.rows; ++row) {
      if (left >= 0) search(row, left, left);
      if (right <= highest) search(row, right, right);
    }
  }
};

}  // namespace voronoi
