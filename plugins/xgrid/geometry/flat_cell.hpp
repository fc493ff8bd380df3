// A cell as a polygon in the plane of longitude and latitude, where a pole is a line.
#pragma once

#include "geometry/grid_view.hpp"
#include "geometry/polygon.hpp"

namespace xgrid {

using Outline = Polygon<LonLat, 7>;

// `point`, in the turn of the circle that is nearest to `lon`.
ASSAY_HOST_DEVICE inline LonLat unwrapped(LonLat point, double lon) {
  return {point.lon - 360.0 * rounded_down((point.lon - lon) * (1.0 / 360) + 0.5), point.lat};
}

// The two cells on a tripolar fold must agree on this, even if their longitudes were once floats.
ASSAY_HOST_DEVICE inline bool passes_over_pole(LonLat from, LonLat to) {
  return std::fabs(unwrapped(to, from.lon).lon - from.lon) > 180 - 1e-4;
}

ASSAY_HOST_DEVICE inline Bounds box_of(const Corners& corners) {
  const LonLat a = corners.at[0];
  const LonLat c = corners.at[2];
  return {lesser(a.lon, c.lon), greater(a.lon, c.lon), lesser(a.lat, c.lat), greater(a.lat, c.lat)};
}

// Away from the poles and from any jump in longitude, as nearly all cells are.
ASSAY_HOST_DEVICE inline bool is_plain(const Corners& corners) {
  bool plain = true;
  for (const LonLat corner : corners.at) {
    plain = plain && !is_pole(corner) && std::fabs(corner.lon - corners.at[0].lon) < 45;
  }
  return plain;
}

ASSAY_HOST_DEVICE inline Bounds plain_bounds(const Corners& corners) {
  const auto& [a, b, c, d] = corners.at;
  return {lesser(lesser(a.lon, b.lon), lesser(c.lon, d.lon)),
          greater(greater(a.lon, b.lon), greater(c.lon, d.lon)),
          lesser(lesser(a.lat, b.lat), lesser(c.lat, d.lat)),
          greater(greater(a.lat, b.lat), greater(c.lat, d.lat))};
}

// Cells are built in place and never copied in kernels: nvcc 13.0 gives the stack space of a
// polygon that was returned by value to other variables while it is still in use.
struct FlatCell {
  Outline outline;  // Counter-clockwise, without jumps in longitude.
  Bounds bounds;
  bool is_box;
  bool surrounds_pole = false;

  ASSAY_HOST_DEVICE explicit FlatCell(const Bounds& box) : is_box(true) { draw(box); }

  ASSAY_HOST_DEVICE explicit FlatCell(const Corners& corners) : is_box(corners.is_box) {
    if (is_box) {
      draw(box_of(corners));
    } else if (is_plain(corners)) {
      for (const LonLat corner : corners.at) outline.add(corner);
      measure_and_orient(4);
    } else {
      trace(corners);
      measure_and_orient(outline.size);
    }
  }

 private:
  ASSAY_HOST_DEVICE void draw(const Bounds& box) {
    bounds = box;
    outline.add({box.west, box.south});
    outline.add({box.east, box.south});
    outline.add({box.east, box.north});
    outline.add({box.west, box.north});
  }

  // A cell with a pole at a corner, on an edge or inside is a chain of its other corners, closed
  // along the pole's line.
  ASSAY_HOST_DEVICE void trace(const Corners& corners) {
    int first = 0;
    bool touches_pole = false;
    double lat_sum = 0;
    for (int index = 0; index < 4; ++index) {
      const LonLat from = corners.at[(index + 3) & 3];
      const LonLat to = corners.at[index];
      lat_sum += is_pole(to) ? 8 * to.lat : to.lat;
      if (is_pole(to) || !(is_pole(from) || (!touches_pole && passes_over_pole(from, to))))
        continue;
      first = index;
      touches_pole = true;
    }
    // Fixed indices keep the corners in registers.
    XGRID_UNROLL
    for (int step = 0; step < 7; ++step) {
      const LonLat next = corners.at[step & 3];
      if (step == first) outline.add(next);
      if (step <= first || step > first + 3 || is_pole(next)) continue;
      outline.add(unwrapped(next, outline.at[outline.size - 1].lon));
    }
    if (!touches_pole) {
      const LonLat again = unwrapped(outline.at[0], outline.at[outline.size - 1].lon);
      surrounds_pole = again.lon != outline.at[0].lon;
      if (!surrounds_pole) return;
      outline.add(again);
    }
    const double pole = lat_sum > 0 ? 90 : -90;
    outline.add({outline.at[outline.size - 1].lon, pole});
    outline.add({outline.at[0].lon, pole});
  }

  ASSAY_HOST_DEVICE void measure_and_orient(int size) {
    const LonLat first = outline.at[0];
    Bounds box{first.lon, first.lon, first.lat, first.lat};
    double turn = 0;
    for (int index = 1; index < size; ++index) {
      const LonLat from = outline.at[index - 1];
      const LonLat to = outline.at[index];
      box = {lesser(box.west, to.lon), greater(box.east, to.lon), lesser(box.south, to.lat),
             greater(box.north, to.lat)};
      turn += (from.lon - first.lon) * (to.lat - first.lat) -
              (to.lon - first.lon) * (from.lat - first.lat);
    }
    if (turn < 0) outline.reverse();
    bounds = box;
  }
};

ASSAY_HOST_DEVICE inline Bounds flat_bounds(const Corners& corners) {
  if (corners.is_box) return box_of(corners);
  return is_plain(corners) ? plain_bounds(corners) : FlatCell(corners).bounds;
}

}  // namespace xgrid
