#include "search/cpu_indexed.hpp"

#include "search/distances.hpp"
#include "search/places.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace xgrid {
namespace {

template <class Model>
void add_overlaps_of(CellIndex index, const GridPair& grids, const Forest& forest,
                     OverlapList& found) {
  const Corners corners = grids.source.corners(index);
  const typename Model::Cell source(corners);
  Bounds bounds{};
  if constexpr (is_flat<Model>) {
    bounds = source.bounds;
  } else {
    bounds = Model::bounds(corners);
  }
  const auto area_with = [&](const Tile& tile, int i, int j) {
    if constexpr (is_flat<Model>) {
      if (tile.is_lat_lon)
        return try_box(source, grids.target.corners(tile, i, j), grids.threshold);
    }
    if (!meet(bounds, forest.leaves[tile.cell(i, j)])) return 0.0;
    return try_cell<Model>(source, grids.target.corners(tile, i, j), grids.threshold);
  };
  find_windows<Model>(grids.target, forest, bounds, [&](int tree, const Window& window) {
    const Tile& tile = grids.target.tiles[tree];
    for (int j = window.first_row; j < window.first_row + window.rows; ++j) {
      for (int k = 0; k < window.columns; ++k) {
        const int i = window.column(k, tile.nx);
        const double area = area_with(tile, i, j);
        if (area > 0) found.add(index, tile.cell(i, j), area);
      }
    }
  });
}

void store(const OverlapList& found, const OverlapRoom& room, std::size_t at) {
  if (at >= room.size) return;
  const std::size_t count = std::min(found.area.size(), room.size - at);
  std::copy_n(found.source.begin(), count, room.source + at);
  std::copy_n(found.target.begin(), count, room.target + at);
  std::copy_n(found.area.begin(), count, room.area + at);
}

}  // namespace

CpuIndexedSearch::CpuIndexedSearch(const GridPair& grids, int threads)
    : grids_(grids),
      threads_(threads),
      plan_(std::span(grids.target.tiles, grids.target.tile_count), grids.great_circles),
      leaves_(plan_.leaves),
      nodes_(plan_.nodes) {}

template <class Model>
Forest CpuIndexedSearch::grow_forest() {
  const Forest forest{plan_.shapes.data(), leaves_.data(),
                      nodes_.empty() ? nullptr : nodes_.data()};
#pragma omp parallel num_threads(threads_)
  {
#pragma omp for
    for (std::size_t cell = 0; cell < leaves_.size(); ++cell) {
      leaves_[cell] = Model::bounds(grids_.target.corners(cell));
    }
    for (int tree = 0; tree < grids_.target.tile_count; ++tree) {
      const Tile& tile = grids_.target.tiles[tree];
      for (int level = 1; level <= plan_.shapes[tree].top; ++level) {
#pragma omp for
        for (std::size_t node = 0; node < nodes_at(tile, level); ++node) {
          forest.build_node(tree, tile, level, node);
        }
      }
    }
  }
  return forest;
}

// Blocks are handed out on demand and are short, so the costly cells around a pole hold nobody up
// for long. A thread keeps a block until those before it have their places, and meanwhile goes on:
// waiting in turn would make every thread as slow as one that has lost its core.
template <class Model>
std::size_t CpuIndexedSearch::clip(const Forest& forest, const OverlapRoom& room) const {
  const CellIndex cells = grids_.source.cells;
  const auto length = std::clamp<CellIndex>(cells / (64 * threads_), 1, 2048);
  Places places((std::size_t{1} * cells + length - 1) / length);
#pragma omp parallel num_threads(threads_)
  {
    std::deque<std::pair<std::size_t, OverlapList>> held;
    OverlapList found;
    const auto store_below = [&](std::size_t placed) {
      for (; !held.empty() && held.front().first < placed; held.pop_front()) {
        store(held.front().second, room, places.start(held.front().first));
        found = std::move(held.front().second);  // For its memory.
      }
    };
#pragma omp for schedule(monotonic : dynamic)
    for (std::size_t block = 0; block < places.blocks(); ++block) {
      const auto first = static_cast<CellIndex>(block * length);
      found.resize(0);
      for (CellIndex source = first; source < first + std::min(length, cells - first); ++source) {
        add_overlaps_of<Model>(source, grids_, forest, found);
      }
      const std::size_t placed = places.add(block, found.area.size());
      held.emplace_back(block, std::exchange(found, {}));
      store_below(placed);
    }
    store_below(places.blocks());
  }
  return places.start(places.blocks());
}

std::size_t CpuIndexedSearch::run(const OverlapRoom& room, const Phases& phase) {
  const std::size_t found = with_edge_model(grids_.great_circles, [&]<class Model>(Model) {
    phase("index");
    const Forest forest = grow_forest<Model>();
    phase("clip");
    return clip<Model>(forest, room);
  });
  if (room.distance != nullptr && found <= room.size) {
    phase("distances");
    find_distances(grids_, room.first(found), threads_);
  }
  return found;
}

}  // namespace xgrid
