// Awkward grids, and what every search must do with them.
#pragma once

#include "geometry/cube.hpp"
#include "proof/overlap_check.hpp"
#include "search/cpu_indexed.hpp"
#include "support/catch.hpp"

namespace xgrid::testing {

template <class Point>
Grid curvilinear(const std::string& name, int nx, int ny, Point corner_at) {
  TilePoints points{nx, ny, false, {}, {}, {}};
  for (int j = 0; j <= ny; ++j) {
    for (int i = 0; i <= nx; ++i) {
      const LonLat corner = corner_at(i, j);
      points.lons.push_back(corner.lon);
      points.lats.push_back(corner.lat);
    }
  }
  Grid grid(name);
  grid.add_tile("tile1", points);
  return grid;
}

inline Grid with_axes(const std::vector<double>& lons, const std::vector<double>& lats) {
  Grid grid("axes");
  grid.add_tile(
      "tile1",
      {static_cast<int>(lons.size()) - 1, static_cast<int>(lats.size()) - 1, true, lons, lats, {}});
  return grid;
}

// Lat-lon from `south` to 60 N. Beyond, rows are half ellipses between two poles on that parallel,
// and the last is folded onto itself across the true pole.
inline Grid tripolar(int nx, double south) {
  return curvilinear("tripolar", nx, 9, [&](int i, int j) {
    const double lon = -280 + 360.0 * i / nx;
    if (j <= 6 || (2 * i) % nx == 0) return LonLat{lon, south + (60 - south) * std::min(j, 6) / 6};
    const SinCos around = sin_cos(lon + 280);
    const double x = 30 * around.cos;
    const double y = 30 * around.sin * (9 - j) / 3;
    return LonLat{std::atan2(y, x) / radians_per_degree - 280, 90 - std::hypot(x, y)};
  });
}

struct Pairing {
  Grid source;
  Grid target;
  bool great_circles = false;
  bool global = true;
};

inline std::vector<Pairing> awkward_pairings() {
  const Grid stretched = cubed_sphere(6, 0, Stretch{2.5, {262.4, 35.4}});
  const Grid upside_down = with_axes({350, 200, 170, 20, -10}, {90, 70, 0, -5, -60, -90});
  const Grid darts = curvilinear("darts", 2, 2, [](int i, int j) {
    return i == 1 && j == 1 ? LonLat{342, 13} : LonLat{340.0 + 20 * i, 10.0 + 20 * j};
  });
  std::vector<Pairing> all{{cubed_sphere(4), lat_lon_grid(18, 9)},
                           {cubed_sphere(5), lat_lon_grid(24, 7, {-180, 180, -90, 90})},
                           {cubed_sphere(1), lat_lon_grid(40, 5)},
                           {lat_lon_grid(12, 7), cubed_sphere(3)},
                           {cubed_sphere(4), cubed_sphere(4)},
                           {cubed_sphere(3), stretched},
                           {stretched, upside_down},
                           {upside_down, lat_lon_grid(36, 18)},
                           {tripolar(16, -90), lat_lon_grid(9, 8)},
                           {cubed_sphere(3), tripolar(14, -90)},
                           {cubed_sphere(4), tripolar(12, -70), false, false},
                           {cubed_sphere(5), lat_lon_grid(4, 3, {170, 190, -10, 90}), false, false},
                           {cubed_sphere(3), lat_lon_grid(9, 3, {-10, 345, 40, 80}), false, false},
                           {cubed_sphere(8), darts, false, false}};
  for (std::size_t index = 0, count = all.size(); index < count; ++index) {
    Pairing round = all[index];
    round.great_circles = true;
    all.push_back(round);
  }
  all.push_back({cubed_sphere(3), lat_lon_grid(1, 1)});
  all.push_back({lat_lon_grid(1, 3), lat_lon_grid(2, 1, {-77, 283, -90, 90})});
  all.push_back({lat_lon_grid(2, 2), cubed_sphere(3)});
  return all;
}

template <class Search>
OverlapList search_with(Search search, bool with_distances = false) {
  OverlapList list;
  list.resize(search.run({}), with_distances);
  REQUIRE(search.run(list.room()) == list.area.size());
  return list;
}

inline OverlapList overlaps_of(const Scene& scene, bool with_distances = false) {
  return search_with(CpuIndexedSearch(scene.grids, 1), with_distances);
}

inline bool identical(const OverlapList& a, const OverlapList& b) {
  return a.source == b.source && a.target == b.target && a.area == b.area &&
         a.distance == b.distance;
}

}  // namespace xgrid::testing
