// The two edge models behind one interface, and the rule by which an overlap is kept. Every variant
// clips through this file. Areas are on the unit sphere.
#pragma once

#include "geometry/flat_overlap.hpp"
#include "geometry/round_cell.hpp"

namespace xgrid {

struct StraightEdges {
  using Cell = FlatCell;

  ASSAY_HOST_DEVICE static Bounds bounds(const Corners& corners) {
    return corners.is_box ? box_of(corners) : FlatCell(corners).bounds;
  }
  ASSAY_HOST_DEVICE static double area(const Cell& cell) { return flat_measures<false>(cell).area; }
  // Cheap, and at least the area.
  ASSAY_HOST_DEVICE static double area_limit(const Cell& cell) {
    const Bounds& box = cell.bounds;
    return (box.east - box.west) * (box.north - box.south) *
           (1.001 * radians_per_degree * radians_per_degree);
  }
  // The target is a Cell, or the Bounds of a lat-lon tile's cell.
  template <class Target>
  ASSAY_HOST_DEVICE static double overlap(const Cell& source, const Target& target) {
    return flat_overlap<false>(source, target).area;
  }
};

struct GreatCircleEdges {
  using Cell = RoundCell;

  ASSAY_HOST_DEVICE static Bounds bounds(const Corners& corners) { return round_bounds(corners); }
  ASSAY_HOST_DEVICE static double area(const Cell& cell) { return round_area(cell); }
  ASSAY_HOST_DEVICE static double area_limit(const Cell& cell) { return area(cell); }
  ASSAY_HOST_DEVICE static double overlap(const Cell& source, const Cell& target) {
    return round_overlap(source, target);
  }
};

// Calls visit with one of the two models.
template <class Visit>
auto with_edge_model(bool great_circles, Visit visit) {
  return great_circles ? visit(GreatCircleEdges{}) : visit(StraightEdges{});
}

// Below this share of the smaller cell, an overlap cannot be told from rounding.
inline constexpr double rounding_share = 1e-13;

ASSAY_HOST_DEVICE inline bool is_kept(double overlap, double source_area, double target_area,
                                      double threshold) {
  return overlap > 0 &&
         overlap > greater(threshold, +rounding_share) * lesser(source_area, target_area);
}

// The overlap if it is kept, otherwise 0. The cells' own areas are needed only for slivers.
template <class Model, class TargetArea>
ASSAY_HOST_DEVICE double if_kept(double overlap, const typename Model::Cell& source,
                                 TargetArea target_area, double threshold) {
  if (overlap <= 0) return 0;
  const double limit = Model::area_limit(source);
  if (is_kept(overlap, limit, limit, threshold)) return overlap;
  return is_kept(overlap, Model::area(source), target_area(), threshold) ? overlap : 0;
}

}  // namespace xgrid
