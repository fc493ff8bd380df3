// What the indexed searches share: which tiles need a tree, and how a candidate is tried.
#pragma once

#include "geometry/edge_models.hpp"
#include "search/overlaps.hpp"
#include "search/quadtree.hpp"

#include <span>
#include <type_traits>
#include <vector>

namespace xgrid {

struct ForestPlan {
  std::vector<TreeShape> shapes;
  std::size_t leaves = 0;
  std::size_t nodes = 0;
  int top = 0;

  // Index arithmetic serves lat-lon tiles. With great circles, it still needs their cells' bounds.
  ForestPlan(std::span<const Tile> tiles, bool great_circles) {
    for (const Tile& tile : tiles) {
      TreeShape& shape = shapes.emplace_back();
      if (great_circles || !tile.is_lat_lon) leaves = tile.first_cell + tile.cells();
      if (tile.is_lat_lon) continue;
      do {
        shape.first_node[++shape.top] = nodes;
        nodes += nodes_at(tile, shape.top);
      } while (nodes_at(tile, shape.top) > 1);
      top = greater(top, shape.top);
    }
  }
};

template <class Model>
inline constexpr bool is_flat = std::is_same_v<Model, StraightEdges>;

// Calls take(tile, window) for each target tile.
template <class Model, class Take>
ASSAY_HOST_DEVICE void find_windows(const GridView& target, const Forest& forest,
                                    const Bounds& bounds, Take take) {
  const SpaceBox box = forest.nodes != nullptr ? space_box(bounds) : SpaceBox{};
  for (int tree = 0; tree < target.tile_count; ++tree) {
    const Tile& tile = target.tiles[tree];
    const double bulge = is_flat<Model> ? 0 : tile.bulge;
    const Bounds reach{bounds.west, bounds.east, bounds.south - bulge, bounds.north + bulge};
    take(tree, tile.is_lat_lon ? lat_lon_window(target, tile, reach)
                               : forest.window(tree, tile, bounds, box));
  }
}

// These two give the overlap with a target cell in m^2, or 0 if it is not kept.
ASSAY_HOST_DEVICE inline double try_box(const FlatCell& source, const Corners& target,
                                        double threshold) {
  const auto target_area = [&] { return StraightEdges::area(FlatCell(target)); };
  const double overlap = StraightEdges::overlap(source, box_of(target));
  return m2_per_steradian * if_kept<StraightEdges>(overlap, source, target_area, threshold);
}

// The cells' bounds must meet.
template <class Model>
ASSAY_HOST_DEVICE double try_cell(const typename Model::Cell& source, const Corners& corners,
                                  double threshold) {
  const typename Model::Cell target(corners);
  const auto target_area = [&] { return Model::area(target); };
  return m2_per_steradian *
         if_kept<Model>(Model::overlap(source, target), source, target_area, threshold);
}

}  // namespace xgrid
