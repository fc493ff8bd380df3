// The edge models behind one interface, and the rule by which an overlap is kept. Every variant
// clips through this file. Areas are on the unit sphere, unless m^2 are named.
#pragma once

#include "geometry/edges.hpp"
#include "geometry/flat_overlap.hpp"
#include "geometry/mixed_overlap.hpp"

namespace xgrid {

XGRID_RARE ASSAY_HOST_DEVICE inline double flat_area(Corners corners) {
  return flat_measures<false>(FlatCell(corners)).area;
}

// For cells of up to four corners.
struct StraightEdges {
  ASSAY_HOST_DEVICE static Bounds bounds(const CellView& cell) { return flat_bounds(cell.first); }
  ASSAY_HOST_DEVICE static double area(const CellView& cell) { return flat_area(cell.first); }
  ASSAY_HOST_DEVICE static double overlap(const CellView& source, const CellView& target) {
    return flat_overlap(source.first, target.first);
  }
};

struct RoundEdges {
  bool true_parallels;

  ASSAY_HOST_DEVICE bool is_box(const CellView& cell) const {
    return true_parallels && cell.first.is_box;
  }

  ASSAY_HOST_DEVICE Bounds bounds(const CellView& cell) const {
    if (is_box(cell)) return box_of(cell.first);
    Bounds all{};
    XGRID_KEEP_LOOP
    for (int part = 0; part < cell.parts(); ++part) {
      const Bounds more = round_bounds(cell.part(part));
      all = part == 0 ? more : joined(all, more);
    }
    return all;
  }

  ASSAY_HOST_DEVICE double area(const CellView& cell) const {
    return is_box(cell) ? flat_area(cell.first) : area_of_parts(cell);
  }

  ASSAY_HOST_DEVICE double overlap(const CellView& source, const CellView& target) const {
    if (is_box(source) || is_box(target)) {
      const CellView cell = is_box(target) ? source : target;
      return overlap(cell, is_box(target) ? box_of(target.first) : box_of(source.first));
    }
    double area = 0;
    XGRID_KEEP_LOOP
    for (int ours = 0; ours < source.parts(); ++ours) {
      const RoundQuad part(source, ours);
      XGRID_KEEP_LOOP
      for (int theirs = 0; theirs < target.parts(); ++theirs)
        area += round_overlap(part, RoundQuad(target, theirs));
    }
    return std::fabs(area);
  }

  ASSAY_HOST_DEVICE double overlap(const CellView& cell, const Bounds& box) const {
    if (is_box(cell)) return overlap_of_boxes(cell.first, box);
    double area = 0;
    XGRID_KEEP_LOOP
    for (int part = 0; part < cell.parts(); ++part)
      area += mixed_overlap(RoundQuad(cell, part), box);
    return std::fabs(area);
  }

 private:
  XGRID_RARE ASSAY_HOST_DEVICE static double area_of_parts(CellView cell) {
    double area = 0;
    for (int part = 0; part < cell.parts(); ++part) area += round_area(RoundQuad(cell.part(part)));
    return std::fabs(area);
  }

  XGRID_RARE ASSAY_HOST_DEVICE static double overlap_of_boxes(Corners source, Bounds target) {
    return flat_overlap<false>(FlatCell(source), target).area;
  }
};

// Calls visit with the model.
template <class Visit>
auto with_edge_model(Edges edges, Visit visit) {
  return edges == Edges::straight ? visit(StraightEdges{})
                                  : visit(RoundEdges{edges == Edges::mixed});
}

// Below this share of the smaller cell, an overlap cannot be told from rounding.
inline constexpr double rounding_share = 1e-13;

// The overlap in m^2 if it is kept, otherwise 0. smaller_area() is called only for a sliver.
template <class SmallerArea>
ASSAY_HOST_DEVICE double if_kept(double overlap, const Bounds& source, double threshold,
                                 SmallerArea smaller_area) {
  if (!(overlap > 0)) return 0;
  const double share = greater(threshold, +rounding_share);
  const double above_any_area = (source.east - source.west) * (source.north - source.south) *
                                (1.001 * radians_per_degree * radians_per_degree);
  const bool is_kept = overlap > share * above_any_area || overlap > share * smaller_area();
  return is_kept ? m2_per_steradian * overlap : 0;
}

// Of two cells whose bounds meet.
template <class Model>
ASSAY_HOST_DEVICE double kept_overlap(Model model, const CellView& source, const Bounds& bounds,
                                      const CellView& target, double threshold) {
  return if_kept(model.overlap(source, target), bounds, threshold,
                 [&] { return lesser(model.area(source), model.area(target)); });
}

// The same, sooner, where the target is a box: with straight edges,
ASSAY_HOST_DEVICE inline double kept_overlap(const FlatCell& source, const Bounds& target,
                                             double threshold) {
  return if_kept(flat_overlap<false>(source, target).area, source.bounds, threshold, [&] {
    return lesser(flat_measures<false>(source).area, flat_measures<false>(FlatCell(target)).area);
  });
}

// and with mixed ones. Their bounds need not meet.
ASSAY_HOST_DEVICE inline double kept_overlap(const CellView& source, const Bounds& bounds,
                                             const Bounds& target, double threshold) {
  if (!meet(bounds, target)) return 0;
  const RoundEdges model{true};
  return if_kept(model.overlap(source, target), bounds, threshold, [&] {
    const LonLat low{target.west, target.south};
    const LonLat high{target.east, target.north};
    return lesser(model.area(source), flat_area({{low, low, high, high}, true}));
  });
}

}  // namespace xgrid
