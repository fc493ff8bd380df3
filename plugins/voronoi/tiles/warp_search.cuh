// A warp's search of the binned sites. All 32 lanes call each of these, with the same arguments.
#pragma once

#include "tiles/budget.cuh"
#include "tiles/geometry.hpp"

namespace voronoi {

struct BudgetedSites : BinnedSites {
  Budget budget;
};

// One 16-byte load, which the compiler would otherwise split around the padding.
__device__ inline Site load_site(const Site* site) {
  const int4 words = __ldg(reinterpret_cast<const int4*>(site));
  return {{words.x, words.y}, static_cast<Label>(words.z)};
}

// Calls visit(site, real) with a site for each lane, until it has had all those in the bins that
// the disc touches or returns false. Spare lanes repeat a site, with `real` false.
template <class Visit>
__device__ bool for_sites_in(const BudgetedSites& binned, Disc disc, Visit visit) {
  const int last_row = binned.last_row(disc);
  for (int rows = binned.first_row(disc); rows <= last_row; rows += 32) {
    SiteRange range{};
    if (rows + lane() <= last_row) range = binned.touched(disc, rows + lane());
    if (!__any_sync(all_lanes, range.end > range.begin)) continue;

    // Lay the rows' ranges end to end, and let each lane find the row that its place falls in.
    std::uint32_t end = range.end - range.begin;
#pragma unroll
    for (int step = 1; step < 32; step *= 2) {
      const std::uint32_t before = __shfl_up_sync(all_lanes, end, step);
      if (lane() >= step) end += before;
    }
    const std::uint32_t total = __shfl_sync(all_lanes, end, 31);
    binned.budget.spend(total / 32);
    for (std::uint32_t from = 0; from < total; from += 32) {
      const std::uint32_t place = min(from + lane(), total - 1);
      int row = 0;
#pragma unroll
      for (int step = 16; step > 0; step /= 2) {
        if (__shfl_sync(all_lanes, end, row + step - 1) <= place) row += step;
      }
      const std::uint32_t index = __shfl_sync(all_lanes, range.end - end, row) + place;
      if (!visit(load_site(binned.sites + index), from + lane() < total)) return false;
    }
  }
  return true;
}

// Shrinks a disc that holds a site until it is at most about a bin larger than it need be. It
// samples the rows beyond the three around the centre, 16 above and 16 below at a time.
__device__ inline Disc shrunk(const BudgetedSites& binned, Disc disc) {
  binned.budget.end_if_spent();
  const int home = binned.bins.row(disc.centre.y);
  for (int away = 2; home - away > binned.first_row(disc) || home + away < binned.last_row(disc);
       away += 16) {
    if (away % 128 == 66) binned.budget.spend(16);  // The searches go over these rows again.
    const int row = lane() < 16 ? home - away - lane() : home + away + lane() - 16;
    const auto reach = [&](int step) {
      const Site site = binned.beside(disc.centre.x, clamped(row, 0, binned.bins.rows - 1), step);
      return Disc::through(disc.centre, site.at).radius;
    };
    disc.radius = min(disc.radius, static_cast<int>(warp_min(min(reach(-1), reach(0)))));
  }
  return disc;
}

__device__ inline Site site_of_lane(Site site, unsigned ballot) {
  const int from = __ffs(ballot) - 1;
  return {{__shfl_sync(all_lanes, site.at.x, from), __shfl_sync(all_lanes, site.at.y, from)},
          __shfl_sync(all_lanes, site.label, from)};
}

// The best of a sample if that is close, since then no other site's score can fall far below its
// own. Otherwise a site at the least distance from `centre`.
__device__ inline Site find_champion(const BudgetedSites& binned, Point centre) {
  const int row = clamped(binned.bins.row(centre.y) + lane() / 11 - 1, 0, binned.bins.rows - 1);
  const Site sample = binned.beside(centre.x, row, lane() % 11 - 5);
  const int reach = Disc::through(centre, sample.at).radius;
  const Disc disc{centre, static_cast<int>(warp_min(reach))};
  if (disc.radius <= 1 << min(binned.bins.shift, 12))
    return site_of_lane(sample, __ballot_sync(all_lanes, reach == disc.radius));

  std::uint64_t least = UINT64_MAX;
  Site best{};
  for_sites_in(binned, shrunk(binned, disc), [&](Site site, bool) {
    const std::uint64_t distance = squared_distance(centre, site.at);
    if (distance < least) best = site;
    least = min(least, distance);
    return true;
  });
  const auto high = static_cast<std::uint32_t>(least >> 32);
  const bool contends = high == warp_min(high);
  const std::uint32_t low = contends ? static_cast<std::uint32_t>(least) : UINT32_MAX;
  const bool wins = low == warp_min(low);
  return site_of_lane(best, __ballot_sync(all_lanes, contends && wins));
}

// Adds to `list` the sites that can win in the tile, and calls when_full() whenever it has over 32.
// That may take some away, or return false to give up. The list has room for 64.
template <class WhenFull>
__device__ bool gather_candidates(const BudgetedSites& binned, const Tile& tile, int side,
                                  Candidate* list, int& count, WhenFull when_full) {
  const Site champion = find_champion(binned, tile.centre());
  const Disc disc = Disc::through(tile.centre(), champion.at).widened_for(side);
  return for_sites_in(binned, disc, [&](Site site, bool real) {
    const Contest contest = Contest::of(site.at, champion.at, tile.origin);
    const bool survives = real && contest.can_win(tile.size, site.label > champion.label);
    const unsigned survivors = __ballot_sync(all_lanes, survives);
    if (survives) list[count + lanes_below(survivors)] = Candidate::of(contest, site.label);
    count += __popc(survivors);
    __syncwarp();
    return count <= 32 || when_full();
  });
}

}  // namespace voronoi
