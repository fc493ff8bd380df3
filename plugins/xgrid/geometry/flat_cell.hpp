// A cell as a polygon in the plane of longitude and latitude, where a pole is a line.
#pragma once

#include "geometry/grid_view.hpp"
#include "geometry/polygon.hpp"

namespace xgrid {

using Outline = Polygon<LonLat, 7>;

struct FlatCell {
  Outline outline;  // Counter-clockwise, without jumps in longitude.
  Bounds bounds;
  bool is_box;
  bool surrounds_pole;
};

// `point`, in the turn of the circle that is nearest to `lon`.
ASSAY_HOST_DEVICE inline LonLat unwrapped(LonLat point, double lon) {
  return {point.lon - 360.0 * rounded_down((point.lon - lon) * (1.0 / 360) + 0.5), point.lat};
}

ASSAY_HOST_DEVICE inline bool passes_over_pole(LonLat from, LonLat to) {
  return std::fabs(unwrapped(to, from.lon).lon - from.lon) > 180 - 1e-10 / radians_per_degree;
}

ASSAY_HOST_DEVICE inline Bounds box_of(const Corners& corners) {
  const LonLat a = corners.at[0];
  const LonLat c = corners.at[2];
  return {lesser(a.lon, c.lon), greater(a.lon, c.lon), lesser(a.lat, c.lat), greater(a.lat, c.lat)};
}

// A cell with a pole at a corner, on an edge or inside is a chain of its other corners, closed
// along the pole's line.
ASSAY_HOST_DEVICE inline void trace_outline(const Corners& corners, FlatCell& cell) {
  int first = 0;
  bool touches_pole = false;
  double lat_sum = 0;
  for (int index = 0; index < 4; ++index) {
    const LonLat from = corners.at[(index + 3) & 3];
    const LonLat to = corners.at[index];
    lat_sum += is_pole(to) ? 8 * to.lat : to.lat;
    if (is_pole(to) || !(is_pole(from) || (!touches_pole && passes_over_pole(from, to)))) continue;
    first = index;
    touches_pole = true;
  }
  Outline& outline = cell.outline;
  outline.size = 0;
  outline.add(corners.at[first]);
  for (int step = 1; step < 4; ++step) {
    const LonLat next = corners.at[(first + step) & 3];
    if (!is_pole(next)) outline.add(unwrapped(next, outline.at[outline.size - 1].lon));
  }
  if (!touches_pole) {
    const LonLat again = unwrapped(outline.at[0], outline.at[outline.size - 1].lon);
    cell.surrounds_pole = again.lon != outline.at[0].lon;
    if (!cell.surrounds_pole) return;
    outline.add(again);
  }
  const double pole = lat_sum > 0 ? 90 : -90;
  outline.add({outline.at[outline.size - 1].lon, pole});
  outline.add({outline.at[0].lon, pole});
}

ASSAY_HOST_DEVICE inline FlatCell flat_cell(const Corners& corners) {
  FlatCell cell;
  cell.is_box = corners.is_box;
  cell.surrounds_pole = false;
  Outline& outline = cell.outline;
  if (corners.is_box) {
    const auto [west, east, south, north] = cell.bounds = box_of(corners);
    outline.size = 0;
    outline.add({west, south});
    outline.add({east, south});
    outline.add({east, north});
    outline.add({west, north});
    return cell;
  }
  trace_outline(corners, cell);
  const LonLat first = outline.at[0];
  Bounds bounds{first.lon, first.lon, first.lat, first.lat};
  double turn = 0;
  for (int index = 1; index < outline.size; ++index) {
    const LonLat from = outline.at[index - 1];
    const LonLat to = outline.at[index];
    bounds = {lesser(bounds.west, to.lon), greater(bounds.east, to.lon),
              lesser(bounds.south, to.lat), greater(bounds.north, to.lat)};
    turn += (from.lon - first.lon) * (to.lat - first.lat) -
            (to.lon - first.lon) * (from.lat - first.lat);
  }
  if (turn < 0) outline.reverse();
  cell.bounds = bounds;
  return cell;
}

}  // namespace xgrid
