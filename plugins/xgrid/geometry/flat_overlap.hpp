// What two cells with straight edges in longitude and latitude have in common.
#pragma once

#include "geometry/convex_clip.hpp"
#include "geometry/flat_cell.hpp"
#include "geometry/flat_integral.hpp"

namespace xgrid {

struct FlatLine {
  LonLat from;
  LonLat step;

  ASSAY_HOST_DEVICE FlatLine(LonLat a, LonLat b) : from(a), step{b.lon - a.lon, b.lat - a.lat} {}
  ASSAY_HOST_DEVICE double side(LonLat point) const {
    return step.lon * (point.lat - from.lat) - step.lat * (point.lon - from.lon);
  }
  ASSAY_HOST_DEVICE static LonLat between(LonLat a, LonLat b, double fraction) {
    return {a.lon + fraction * (b.lon - a.lon), a.lat + fraction * (b.lat - a.lat)};
  }
};

ASSAY_HOST_DEVICE inline LonLat seen_from(LonLat origin, LonLat point) {
  return {point.lon - origin.lon, point.lat - origin.lat};
}

struct MovedOutline : Outline {
  ASSAY_HOST_DEVICE MovedOutline(LonLat origin, const Outline& outline) {
    for (int index = 0; index < outline.size; ++index) add(seen_from(origin, outline.at[index]));
  }
};

// Moving every point of an outline to the nearest point of a box leaves a path around their common
// part. So each edge is clipped by itself, and no polygon is stored. `box` is seen from `origin`.
template <class Integral>
ASSAY_HOST_DEVICE void add_within_box(const Outline& outline, LonLat origin, const Bounds& box,
                                      Integral& integral) {
  struct Level {  // The path's runs along one side of the box. Both sums are linear in longitude.
    double width = 0;
    double squares = 0;
  } north, south;
  const auto run_along = [&](double lat, double from, double to) {
    const double width = to - from;
    const double squares = width * (to + from);
    if (lat > 0) {
      north = {north.width + width, north.squares + squares};
    } else {
      south = {south.width + width, south.squares + squares};
    }
  };
  LonLat b = seen_from(origin, outline.at[outline.size - 1]);
  XGRID_KEEP_LOOP
  for (int index = 0; index < outline.size; ++index) {
    const LonLat a = b;
    b = seen_from(origin, outline.at[index]);
    const double x0 = clamped(a.lon, box.west, box.east);
    const double x1 = clamped(b.lon, box.west, box.east);
    if (x0 == x1) continue;
    const double slope = (b.lat - a.lat) / (b.lon - a.lon);
    const double y0 = a.lat + slope * (x0 - a.lon);
    const double y1 = b.lat + slope * (x1 - b.lon);
    LonLat enters{x0, clamped(y0, box.south, box.north)};
    LonLat leaves{x1, clamped(y1, box.south, box.north)};
    if (enters.lat == leaves.lat && (enters.lat == box.south || enters.lat == box.north)) {
      run_along(enters.lat, x0, x1);
      continue;
    }
    if (enters.lat != y0 || leaves.lat != y1) {
      const double run = (x1 - x0) / (y1 - y0);
      enters.lon += run * (enters.lat - y0);
      leaves.lon += run * (leaves.lat - y1);
      run_along(enters.lat, x0, enters.lon);
      run_along(leaves.lat, leaves.lon, x1);
    }
    integral.add(enters, leaves);
  }
  integral.add_level(box.north, north.width, north.squares);
  integral.add_level(box.south, south.width, south.squares);
}

template <bool WithMoments>
ASSAY_HOST_DEVICE Measures flat_measures(const FlatCell& cell, LonLat pivot = {}) {
  const Bounds& bounds = cell.bounds;
  const LonLat origin{bounds.west, (bounds.south + bounds.north) / 2};
  FlatIntegral<WithMoments> integral(origin, bounds.north - origin.lat, pivot);
  XGRID_KEEP_LOOP
  for (int index = 0; index < cell.outline.size; ++index) {
    integral.add(seen_from(origin, cell.outline.at[index]),
                 seen_from(origin, cell.outline.after(index)));
  }
  Measures total;
  integral.add_to(total);
  return total;
}

// Calls add(integral, origin, target_origin, box) for each turn of the circle in which the bounds
// meet: more than one for cells that are wide or surround a pole. `box` is their common part.
template <bool WithMoments, class Add>
ASSAY_HOST_DEVICE Measures over_common_boxes(const Bounds& source, const Bounds& target,
                                             LonLat pivot, Add add) {
  Measures total;
  const double south = greater(source.south, target.south);
  const double north = lesser(source.north, target.north);
  if (north <= south) return total;
  XGRID_KEEP_LOOP
  for (int turn = first_turn(source, target); target.west + 360.0 * turn < source.east; ++turn) {
    const double shift = 360.0 * turn;
    const LonLat origin{greater(source.west, target.west + shift), (south + north) / 2};
    const Bounds box{0, lesser(source.east, target.east + shift) - origin.lon, south - origin.lat,
                     north - origin.lat};
    if (box.east <= 0) continue;
    FlatIntegral<WithMoments> integral(origin, box.north, pivot);
    add(integral, origin, LonLat{origin.lon - shift, origin.lat}, box);
    integral.add_to(total);
  }
  return total;
}

template <bool WithMoments>
ASSAY_HOST_DEVICE Measures flat_overlap(const FlatCell& source, const Bounds& target,
                                        LonLat pivot = {}) {
  return over_common_boxes<WithMoments>(
      source.bounds, target, pivot, [&](auto& integral, LonLat origin, LonLat, const Bounds& box) {
        add_within_box(source.outline, origin, box, integral);
      });
}

template <bool WithMoments>
ASSAY_HOST_DEVICE Measures flat_overlap(const FlatCell& source, const FlatCell& target,
                                        LonLat pivot = {}) {
  if (target.is_box) return flat_overlap<WithMoments>(source, target.bounds, pivot);
  return over_common_boxes<WithMoments>(
      source.bounds, target.bounds, pivot,
      [&](auto& integral, LonLat origin, LonLat target_origin, const Bounds& box) {
        if (source.is_box) {
          add_within_box(target.outline, target_origin, box, integral);
          return;
        }
        intersect<FlatLine>(MovedOutline(origin, source.outline),
                            MovedOutline(target_origin, target.outline),
                            [&](const auto& piece, double sign) {
                              XGRID_KEEP_LOOP
                              for (int index = 0; index < piece.size; ++index) {
                                integral.add(piece.at[index], piece.after(index), sign);
                              }
                            });
      });
}

// By value, so that the caller's corners can stay in registers.
XGRID_RARE ASSAY_HOST_DEVICE inline double any_flat_overlap(Corners source, Corners target) {
  return flat_overlap<false>(FlatCell(source), FlatCell(target)).area;
}

// The area alone, with a short cut for two plain, convex cells.
ASSAY_HOST_DEVICE inline double flat_overlap(const Corners& source, const Corners& target) {
  if (source.is_box || target.is_box || !is_plain(source) || !is_plain(target))
    return any_flat_overlap(source, target);
  Quad<LonLat> subject;
  Quad<LonLat> window;
  const Bounds ours = plain_bounds(source);
  const Bounds theirs = plain_bounds(target);
  if (!meet(ours, theirs)) return 0;
  const double shift = 360.0 * first_turn(ours, theirs);
  const double north = lesser(ours.north, theirs.north);
  const LonLat origin{greater(ours.west, theirs.west + shift),
                      (greater(ours.south, theirs.south) + north) / 2};
  XGRID_UNROLL
  for (int index = 0; index < 4; ++index) {
    subject.at[index] = seen_from(origin, source.at[index]);
    window.at[index] = seen_from({origin.lon - shift, origin.lat}, target.at[index]);
  }
  const Turning subject_turns = subject.turning<FlatLine>();
  const Turning window_turns = window.turning<FlatLine>();
  if (subject_turns == Turning::flat || window_turns == Turning::flat) return 0;
  if (subject_turns == Turning::both || window_turns == Turning::both)
    return any_flat_overlap(source, target);
  subject.turn_left(subject_turns);
  window.turn_left(window_turns);

  const ConvexClip<FlatLine, LonLat> common(subject, window);
  if (common.size() < 3) return 0;
  FlatIntegral<false> integral(origin, north - origin.lat, {});
  LonLat from = common[common.size() - 1];
  XGRID_KEEP_LOOP
  for (int index = 0; index < common.size(); ++index) {
    const LonLat to = common[index];
    integral.add(from, to);
    from = to;
  }
  Measures total;
  integral.add_to(total);
  return total.area;
}

}  // namespace xgrid
