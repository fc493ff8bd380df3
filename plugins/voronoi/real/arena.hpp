// Which real sites can win a pixel of a tile, and their scores there. The CPU and the GPU share
// this.
//
// As with whole pixels, a site's squared distance minus the champion's is linear in the pixel.
// Measured from the tile's centre it is small enough for single precision to settle nearly every
// pixel, and to know which it has not.
#pragma once

#include "real/tree.hpp"

namespace voronoi {

// A site's score at the offset (x, y, z) from the tile's centre is their dot product with the
// slopes, plus at_centre.
struct alignas(16) Score {
  float per_x;
  float per_y;
  float per_z;
  float at_centre;
};

// A ball that holds a tile's pixels, and a site that is near them.
struct Arena {
  Vector centre;
  double radius;
  Vector champion;
  double distance;  // From the centre to the champion.
  double slack;     // The margin, as a difference of squared distances.

  ASSAY_HOST_DEVICE static Arena of(Vector centre, double radius, Vector champion) {
    const double distance = length(champion - centre);
    return {centre, radius + margin, champion, distance, 2 * margin * (distance + radius + margin)};
  }

  ASSAY_HOST_DEVICE double score_at_centre(Vector site) const {
    return dot(site - champion, (site - centre) + (champion - centre));
  }

  ASSAY_HOST_DEVICE bool can_win(Vector site) const {
    const double behind = score_at_centre(site) - slack;
    const Vector step = site - champion;
    return behind * std::abs(behind) <= 4 * radius * radius * dot(step, step);
  }

  // The second test is the one that tells when the sites are far from the tile.
  ASSAY_HOST_DEVICE bool may_hold_winner(const Box& bounds) const {
    const double gap = bounds.squared_gap(centre);
    const double reach = distance + 2 * (radius + margin);
    const double step =
        length(bounds.centre - champion) + bounds.halves[0] + bounds.halves[1] + bounds.halves[2];
    // NOLINTNEXTLINE(readability-implicit-bool-conversion): a branch would prevent SIMD.
    return (gap <= reach * reach) & (gap - distance * distance <= 2 * (radius * step + slack));
  }

  // All are raised alike, so that the champion's is no denormal when its low bits are replaced.
  ASSAY_HOST_DEVICE Score score(Vector site) const {
    const Vector slopes = (champion - site) * 2;
    return {static_cast<float>(slopes.x), static_cast<float>(slopes.y),
            static_cast<float>(slopes.z), static_cast<float>(score_at_centre(site) + slack)};
  }

  // No pixel's score, nor any term of it, is larger.
  ASSAY_HOST_DEVICE float magnitude(Score score) const {
    const float slopes = std::abs(score.per_x) + std::abs(score.per_y) + std::abs(score.per_z);
    return std::abs(score.at_centre) + slopes * static_cast<float>(radius);
  }

  // The lead that makes a score the certain winner, if scores have lost so many low bits.
  ASSAY_HOST_DEVICE float safe_lead(float greatest_magnitude, int lost_bits) const {
    const auto last_places = static_cast<float>(2 * ((1 << lost_bits) + 4));
    return greatest_magnitude * last_places * 0x1p-23F + static_cast<float>(slack);
  }
};

}  // namespace voronoi
