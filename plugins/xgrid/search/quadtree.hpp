// A spatial index for any tile. Its leaves are the cells, and each node boxes 2 x 2 of the level
// below, so it needs no sorting. The boxes are in space, which has no poles and no date line.
#pragma once

#include "search/window.hpp"

#include <cstddef>

namespace xgrid {

struct SpaceBox {
  float low[3];
  float high[3];
};

ASSAY_HOST_DEVICE inline bool meet(const SpaceBox& a, const SpaceBox& b) {
  return a.low[0] <= b.high[0] && b.low[0] <= a.high[0] && a.low[1] <= b.high[1] &&
         b.low[1] <= a.high[1] && a.low[2] <= b.high[2] && b.low[2] <= a.high[2];
}

ASSAY_HOST_DEVICE inline SpaceBox space_box(const Bounds& bounds) {
  const SinCos west = sin_cos(bounds.west);
  const SinCos east = sin_cos(bounds.east);
  const SinCos south = sin_cos(bounds.south);
  const SinCos north = sin_cos(bounds.north);
  const double narrowest = lesser(south.cos, north.cos);
  const double widest = bounds.south < 0 && bounds.north > 0 ? 1 : greater(south.cos, north.cos);
  const auto includes = [&](double lon) {
    return lon + 360.0 * (rounded_down((bounds.west - lon) * (1.0 / 360)) + 1) <= bounds.east;
  };
  SpaceBox box{};
  const auto set = [&](int axis, double low, double high) {
    constexpr double float_rounding = 1e-7;
    box.low[axis] = static_cast<float>(low - float_rounding);
    box.high[axis] = static_cast<float>(high + float_rounding);
  };
  const auto set_around_axis = [&](int axis, double at_west, double at_east, double peak_lon) {
    const double low = includes(peak_lon + 180) ? -1 : lesser(at_west, at_east);
    const double high = includes(peak_lon) ? 1 : greater(at_west, at_east);
    set(axis, low * (low < 0 ? widest : narrowest), high * (high > 0 ? widest : narrowest));
  };
  set_around_axis(0, west.cos, east.cos, 0);
  set_around_axis(1, west.sin, east.sin, 90);
  set(2, south.sin, north.sin);
  return box;
}

struct TreeShape {
  int top;  // The root's level, where the cells are level 0. It is 0 if the tile has no tree.
  std::size_t first_node[32];
};

// Nodes along a side of `cells` cells.
ASSAY_HOST_DEVICE inline int nodes_along(int cells, int level) {
  return ((cells - 1) >> level) + 1;
}

ASSAY_HOST_DEVICE inline std::size_t nodes_at(const Tile& tile, int level) {
  return static_cast<std::size_t>(nodes_along(tile.nx, level)) * nodes_along(tile.ny, level);
}

// The trees of all tiles of a grid.
struct Forest {
  const TreeShape* shapes;
  Bounds* leaves;  // For each cell of the grid.
  SpaceBox* nodes;

  ASSAY_HOST_DEVICE SpaceBox& node(int tree, const Tile& tile, int level, int i, int j) const {
    return nodes[shapes[tree].first_node[level] +
                 static_cast<std::size_t>(j) * nodes_along(tile.nx, level) + i];
  }

  // The level below must be finished.
  ASSAY_HOST_DEVICE void build_node(int tree, const Tile& tile, int level, CellIndex index) const {
    const int i = static_cast<int>(index % nodes_along(tile.nx, level));
    const int j = static_cast<int>(index / nodes_along(tile.nx, level));
    SpaceBox all{{2, 2, 2}, {-2, -2, -2}};
    for (int child = 0; child < 4; ++child) {
      const int x = 2 * i + (child & 1);
      const int y = 2 * j + (child >> 1);
      if (x >= nodes_along(tile.nx, level - 1) || y >= nodes_along(tile.ny, level - 1)) continue;
      const SpaceBox box =
          level == 1 ? space_box(leaves[tile.cell(x, y)]) : node(tree, tile, level - 1, x, y);
      for (int axis = 0; axis < 3; ++axis) {
        all.low[axis] = lesser(all.low[axis], box.low[axis]);
        all.high[axis] = greater(all.high[axis], box.high[axis]);
      }
    }
    node(tree, tile, level, i, j) = all;
  }

  // The smallest window with every cell whose bounds meet `bounds`, of which `box` is the SpaceBox.
  ASSAY_HOST_DEVICE Window window(int tree, const Tile& tile, const Bounds& bounds,
                                  const SpaceBox& box) const {
    int west = tile.nx;
    int east = -1;
    int south = tile.ny;
    int north = -1;
    const auto could_widen = [&](int level, int i, int j) {
      if (i >= nodes_along(tile.nx, level) || j >= nodes_along(tile.ny, level)) return false;
      const int span = static_cast<int>((1U << level) - 1);
      const int x = i << level;
      const int y = j << level;
      if (x >= west && x + span <= east && y >= south && y + span <= north) return false;
      return level == 0 ? meet(bounds, leaves[tile.cell(i, j)])
                        : meet(box, node(tree, tile, level, i, j));
    };
    const int top = shapes[tree].top;
    for (int level = top, i = 0, j = 0;;) {
      if (could_widen(level, i, j)) {
        if (level > 0) {
          --level;
          i *= 2;
          j *= 2;
          continue;
        }
        west = lesser(west, i);
        east = greater(east, i);
        south = lesser(south, j);
        north = greater(north, j);
      }
      for (; (i & j & 1) != 0; ++level) {  // The last of four: back to the parent.
        i /= 2;
        j /= 2;
      }
      if (level == top) break;
      j += i & 1;
      i ^= 1;
    }
    return east < 0 ? Window{} : Window{west, east - west + 1, south, north - south + 1};
  }
};

}  // namespace xgrid
