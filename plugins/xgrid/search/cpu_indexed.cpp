#include "search/cpu_indexed.hpp"

#include "geometry/edge_models.hpp"
#include "search/distances.hpp"
#include "search/places.hpp"
#include "search/window.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace xgrid {
namespace {

// A source cell meets several others, so its corners are put in space only once.
CellView prepared(StraightEdges /*model*/, const CellView& cell, std::vector<Vector>& /*vectors*/) {
  return cell;
}

CellView prepared(RoundEdges /*model*/, CellView cell, std::vector<Vector>& vectors) {
  vectors.clear();
  for (int part = 0; part < cell.parts(); ++part) {
    const RoundQuad quad(cell.part(part));
    vectors.insert(vectors.end(), quad.at, quad.at + 4);
  }
  cell.vectors = vectors.data();
  return cell;
}

// area_with(box) gives the overlap with a target cell.
template <class AreaWith>
void add_window(CellIndex source, const Bounds& bounds, const GridView& target, OverlapList& found,
                AreaWith area_with) {
  const Tile& tile = target.tiles[0];
  const Window window = lat_lon_window(target, tile, bounds);
  for (int j = window.first_row; j < window.first_row + window.rows; ++j) {
    for (int k = 0; k < window.columns; ++k) {
      const int i = window.column(k, tile.nx);
      const double area = area_with(target.box(tile, i, j));
      if (area > 0) found.add(source, tile.cell(i, j), area);
    }
  }
}

void add_boxes(StraightEdges /*model*/, CellIndex source, const CellView& view,
               const GridPair& grids, OverlapList& found) {
  const FlatCell cell(view.first);
  add_window(source, cell.bounds, grids.target, found,
             [&](const Bounds& box) { return kept_overlap(cell, box, grids.threshold); });
}

void add_boxes(RoundEdges model, CellIndex source, const CellView& cell, const GridPair& grids,
               OverlapList& found) {
  const Bounds bounds = model.bounds(cell);
  add_window(source, bounds, grids.target, found,
             [&](const Bounds& box) { return kept_overlap(cell, bounds, box, grids.threshold); });
}

void sort_in_threads(std::vector<std::uint64_t>& keys, int threads) {
  const auto start = [&](int part) {
    return keys.begin() + std::ssize(keys) * std::min(part, threads) / threads;
  };
#pragma omp parallel num_threads(threads)
  {
#pragma omp for
    for (int part = 0; part < threads; ++part) std::sort(start(part), start(part + 1));
    for (int width = 1; width < threads; width *= 2) {
#pragma omp for
      for (int part = 0; part < threads; part += 2 * width)
        std::inplace_merge(start(part), start(part + width), start(part + 2 * width));
    }
  }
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
    : grids_(grids), threads_(threads), tree_(grids.target.cells) {
  if (has_windows(std::span(grids.target.tiles, grids.target.tile_count), grids.edges)) return;
  bounds_.resize(tree_.cells);
  keys_.resize(tree_.cells);
  boxes_.resize(tree_.nodes());
  leaf_cells_.resize(tree_.leaves());
}

template <class Model>
void CpuIndexedSearch::build_tree(Model model) {
  tree_.boxes = boxes_.data();
  tree_.leaf_cells = leaf_cells_.data();
#pragma omp parallel for num_threads(threads_)
  for (CellIndex cell = 0; cell < tree_.cells; ++cell) {
    bounds_[cell] = model.bounds(grids_.target.cell(cell));
    keys_[cell] = tree_.key(cell, bounds_[cell]);
  }
  sort_in_threads(keys_, threads_);
#pragma omp parallel num_threads(threads_)
  {
#pragma omp for
    for (CellIndex rank = 0; rank < tree_.leaves(); ++rank)
      tree_.set_leaf(rank, keys_.data(), bounds_.data());
    for (int level = tree_.levels - 1; level >= 0; --level) {
#pragma omp for
      for (CellIndex node = 0; node < tree_.inner_at(level); ++node)
        tree_.set_inner(BoxTree::first_at(level) + node);
    }
  }
}

template <class Model>
void CpuIndexedSearch::add_cells(Model model, CellIndex source, const CellView& cell,
                                 std::vector<CellIndex>& candidates, OverlapList& found) const {
  const Bounds bounds = model.bounds(cell);
  candidates.clear();
  tree_.find(bounds, [&](CellIndex target) {
    if (meet(bounds, bounds_[target])) candidates.push_back(target);
  });
  std::ranges::sort(candidates);
  for (const CellIndex target : candidates) {
    const double area =
        kept_overlap(model, cell, bounds, grids_.target.cell(target), grids_.threshold);
    if (area > 0) found.add(source, target, area);
  }
}

// Blocks are handed out on demand and are short, so the costly cells around a pole hold nobody up
// for long. A thread keeps a block until those before it have their places, and meanwhile goes on:
// waiting in turn would make every thread as slow as one that has lost its core.
template <class Model>
std::size_t CpuIndexedSearch::clip(Model model, const OverlapRoom& room) const {
  const CellIndex cells = grids_.source.cells;
  const auto length = std::clamp<CellIndex>(cells / (64 * threads_), 1, 2048);
  Places places((std::size_t{1} * cells + length - 1) / length);
#pragma omp parallel num_threads(threads_)
  {
    std::deque<std::pair<std::size_t, OverlapList>> held;
    OverlapList found;
    std::vector<CellIndex> candidates;
    std::vector<Vector> vectors;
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
        const CellView cell = prepared(model, grids_.source.cell(source), vectors);
        bounds_.empty() ? add_boxes(model, source, cell, grids_, found)
                        : add_cells(model, source, cell, candidates, found);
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
  const std::size_t found = with_edge_model(grids_.edges, [&](auto model) {
    phase("index");
    if (!bounds_.empty()) build_tree(model);
    phase("clip");
    return clip(model, room);
  });
  if (room.distance != nullptr && found <= room.size) {
    phase("distances");
    find_distances(grids_, room.first(found), threads_);
  }
  return found;
}

}  // namespace xgrid
