// Awkward grids, and what every search must do with them.
#pragma once

#include "geometry/cube.hpp"
#include "geometry/polygon_cells.hpp"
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

// The cells of a cube, joined into polygons: in each pair of rows an L of three cells, which is not
// convex, and two triangles. Half of them run clockwise. The cube's side must be even.
inline Grid jigsaw(const Grid& cube) {
  std::vector<LonLat> corners;
  const auto add = [&](const Tile& tile, int i, int j, std::vector<std::array<int, 2>> steps) {
    if ((i + j) % 4 == 0) std::ranges::reverse(steps);
    for (const auto [di, dj] : steps) corners.push_back(cube.view().corner(tile, i + di, j + dj));
    corners.resize(corners.size() + 9 - steps.size(), {NAN, NAN});
  };
  for (const Tile& tile : cube.tiles()) {
    for (int j = 0; j < tile.ny; j += 2) {
      for (int i = 0; i < tile.nx; i += 2) {
        add(tile, i, j, {{2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}, {0, 0}, {1, 0}});
        add(tile, i, j, {{1, 1}, {2, 1}, {2, 2}});
        add(tile, i, j, {{1, 1}, {2, 2}, {1, 2}});
      }
    }
  }
  Grid grid("jigsaw");
  grid.is_unstructured = true;
  grid.add_tile("tile1", polygon_tile(corners, static_cast<int>(corners.size() / 9), 1));
  return grid;
}

struct Pairing {
  Grid source;
  Grid target;
  bool global = true;
  Edges edges = Edges::straight;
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
                           {cubed_sphere(4), tripolar(12, -70), false},
                           {cubed_sphere(5), lat_lon_grid(4, 3, {170, 190, -10, 90}), false},
                           {cubed_sphere(3), lat_lon_grid(9, 3, {-10, 345, 40, 80}), false},
                           {cubed_sphere(8), darts, false}};
  for (std::size_t index = 0, count = all.size(); index < count; ++index) {
    for (const Edges edges : {Edges::great_circles, Edges::mixed})
      all.push_back({all[index].source, all[index].target, all[index].global, edges});
  }
  for (const Grid& pieces : {jigsaw(cubed_sphere(4)), jigsaw(stretched)}) {
    for (const Grid& other : {lat_lon_grid(18, 10), upside_down, lat_lon_grid(1, 1),
                              cubed_sphere(4), jigsaw(cubed_sphere(6, 0))}) {
      all.push_back({pieces, other, true, Edges::mixed});
      all.push_back({other, pieces, true, Edges::mixed});
    }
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
