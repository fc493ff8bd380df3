// Which sites can win a pixel of a tile. The CPU and the GPU share this.
//
// Call the site nearest to the tile's centre its champion. A site further from the centre than the
// champion by over the tile's diagonal loses everywhere, so only a disc needs searching. And a
// site's squared distance minus the champion's is linear in the pixel, so one corner tells whether
// the site can win anywhere, and an addition gives its score at the next pixel.
#pragma once

#include "tile.hpp"

#include <cmath>

namespace voronoi {

// Never too small, for all that it is rounded three times.
ASSAY_HOST_DEVICE inline std::int32_t root_at_least(float square) {
#ifdef __CUDA_ARCH__
  float root;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(square));
#else
  const float root = std::sqrt(square);
#endif
  return static_cast<std::int32_t>(root * 1.000002F) + 1;
}

struct Disc {
  Point centre;
  std::int32_t radius;

  ASSAY_HOST_DEVICE static Disc through(Point centre, Point edge) {
    const auto dx = static_cast<float>(edge.x - centre.x);
    const auto dy = static_cast<float>(edge.y - centre.y);
    return {centre, root_at_least(dx * dx + dy * dy)};
  }
  // Holds every site that can win in a tile of this side, if its edge passes through the champion.
  ASSAY_HOST_DEVICE Disc widened_for(std::int32_t side) const {
    return {centre, radius + side * 23 / 16};  // 23/16 > sqrt(2)
  }
};

// A site's squared distance minus the champion's, at (u, v) from the tile's origin, is
// at_origin + u per_x + v per_y.
struct Contest {
  std::int64_t at_origin;
  std::int32_t per_x;
  std::int32_t per_y;

  ASSAY_HOST_DEVICE static Contest of(Point site, Point champion, Point origin) {
    return {squared_distance(origin, site) - squared_distance(origin, champion),
            2 * (champion.x - site.x), 2 * (champion.y - site.y)};
  }

  // For tiles up to 64 pixels wide. The champion itself can win.
  ASSAY_HOST_DEVICE bool can_win(Size tile, bool loses_ties) const {
    const std::int32_t across = per_x < 0 ? per_x * (tile.width - 1) : 0;
    const std::int32_t down = per_y < 0 ? per_y * (tile.height - 1) : 0;
    return at_origin + across + down + (loses_ties ? 1 : 0) <= 0;
  }
};

// A site that can win. Its score is zero, or not far below, somewhere in the tile, and so fits in
// 32 bits all over a tile up to 32 pixels wide.
struct alignas(16) Candidate {
  std::int32_t at_origin;
  std::int32_t per_x;
  std::int32_t per_y;
  Label label;

  ASSAY_HOST_DEVICE static Candidate of(Contest contest, Label label) {
    return {static_cast<std::int32_t>(contest.at_origin), contest.per_x, contest.per_y, label};
  }
};

// Square bins whose side is a power of two. Sites outside the map belong to the bins on its edge.
struct Bins {
  std::int32_t shift;
  std::int32_t columns;
  std::int32_t rows;

  // The smallest that hold two sites on average.
  static Bins of(Size map, std::size_t sites) {
    for (std::int32_t shift = 2;; ++shift) {
      const Bins bins{shift, divide_up(map.width, 1 << shift), divide_up(map.height, 1 << shift)};
      if (bins.count() <= sites / 2 + 1) return bins;
    }
  }

  ASSAY_HOST_DEVICE std::size_t count() const { return static_cast<std::size_t>(columns) * rows; }
  ASSAY_HOST_DEVICE std::int32_t column(std::int32_t x) const {
    return clamped(x >> shift, 0, columns - 1);
  }
  ASSAY_HOST_DEVICE std::int32_t row(std::int32_t y) const {
    return clamped(y >> shift, 0, rows - 1);
  }
  ASSAY_HOST_DEVICE std::uint32_t bin(Point point) const {
    return row(point.y) * columns + column(point.x);
  }
};

struct SiteRange {
  std::uint32_t begin;
  std::uint32_t end;
};

// The sites in order of their bins, row by row, so that a stretch of one row is one range.
struct BinnedSites {
  Bins bins;
  const std::uint32_t* starts;
  const Site* sites;
  std::int32_t count;

  ASSAY_HOST_DEVICE std::int32_t first_row(Disc disc) const {
    return bins.row(disc.centre.y - disc.radius);
  }
  ASSAY_HOST_DEVICE std::int32_t last_row(Disc disc) const {
    return bins.row(disc.centre.y + disc.radius);
  }

  // The sites of the bins that the disc touches in this row, which must be one that it reaches.
  ASSAY_HOST_DEVICE SiteRange touched(Disc disc, std::int32_t row) const {
    const std::int32_t nearest_y =
        clamped(disc.centre.y, row << bins.shift, ((row + 1) << bins.shift) - 1);
    const std::int32_t dy = nearest_y - disc.centre.y;
    const std::int32_t half_chord =
        root_at_least(static_cast<float>(disc.radius - dy) * static_cast<float>(disc.radius + dy));
    const std::uint32_t* line = starts + row * bins.columns;
    return {line[bins.column(disc.centre.x - half_chord)],
            line[bins.column(disc.centre.x + half_chord) + 1]};
  }

  // The site `step` places from the middle of x's bin in this row. If that bin is empty, steps -1
  // and 0 are in the closest ones that are not, however far: a near site without any search.
  ASSAY_HOST_DEVICE Site beside(std::int32_t x, std::int32_t row, std::int32_t step) const {
    const std::uint32_t* bin = starts + row * bins.columns + bins.column(x);
    return sites[clamped(static_cast<std::int32_t>((bin[0] + bin[1]) / 2) + step, 0, count - 1)];
  }
};

}  // namespace voronoi
