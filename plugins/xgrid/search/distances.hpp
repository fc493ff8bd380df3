// Order 2: how far each overlap lies from the centroid of its source cell.
#pragma once

#include "geometry/flat_overlap.hpp"
#include "search/overlaps.hpp"

namespace xgrid {

// The longitude is the mean of the corners', as in fregrid. The latitude cancels.
ASSAY_HOST_DEVICE inline LonLat pivot_of(const FlatCell& cell) {
  double sum = 0;
  for (int index = 0; index < cell.outline.size; ++index) sum += cell.outline.at[index].lon;
  return {sum / cell.outline.size, (cell.bounds.south + cell.bounds.north) / 2};
}

// The overlap's centroid from the pivot. Around a pole, east and north mean nothing, so such a
// source cell is left at order 1.
// The target is a FlatCell, or the Bounds of a lat-lon tile's cell.
template <class Target>
ASSAY_HOST_DEVICE void find_centroid(const FlatCell& source, const Target& target,
                                     double* distance) {
  const Measures part =
      source.surrounds_pole ? Measures{} : flat_overlap<true>(source, target, pivot_of(source));
  distance[0] = part.area > 0 ? part.east / part.area : 0;
  distance[1] = part.area > 0 ? part.north / part.area : 0;
}

// A source cell that its overlaps cover to within this takes its centroid from them, which is what
// makes order 2 conservative.
inline constexpr double covered_within = 1e-3;

// Turns the centroids of one source cell's overlaps, from `first` up to `end`, into distances.
ASSAY_HOST_DEVICE inline void subtract_centroid(const FlatCell& source, const OverlapRoom& room,
                                                std::size_t first, std::size_t end) {
  if (source.surrounds_pole || first == end) return;
  Measures sum;
  for (std::size_t index = first; index < end; ++index) {
    const double area = room.area[index] * (1 / m2_per_steradian);
    sum = {sum.area + area, sum.east + area * room.distance[2 * index],
           sum.north + area * room.distance[2 * index + 1]};
  }
  const double whole = flat_measures<false>(source).area;
  if (std::fabs(sum.area - whole) >= covered_within * whole && whole > 0) {
    sum = flat_measures<true>(source, pivot_of(source));
  }
  const double east = sum.east / sum.area;
  const double north = sum.north / sum.area;
  for (std::size_t index = first; index < end; ++index) {
    room.distance[2 * index] -= east;
    room.distance[2 * index + 1] -= north;
  }
}

// Fills room.distance from the rest of it.
void find_distances(const GridPair& grids, const OverlapRoom& room, int threads);

}  // namespace xgrid
