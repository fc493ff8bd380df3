#include "search/all_pairs.hpp"

#include "geometry/edge_models.hpp"
#include "search/distances.hpp"

#include <algorithm>
#include <tuple>

namespace xgrid {
namespace {

// Consecutive cells of a grid, ready to be tried.
struct Targets {
  CellIndex first;
  std::vector<Bounds> bounds;

  template <class Model>
  Targets(Model model, const GridView& grid, CellIndex first, CellIndex end) : first(first) {
    bounds.reserve(end - first);
    for (CellIndex cell = first; cell < end; ++cell)
      bounds.push_back(model.bounds(grid.cell(cell)));
  }
};

template <class Model>
struct Source {
  Model model;
  CellView cell;
  Bounds bounds;

  Source(Model model, const CellView& cell)
      : model(model), cell(cell), bounds(model.bounds(cell)) {}

  // Calls keep(target, m2).
  template <class Keep>
  void try_all(const GridPair& grids, const Targets& targets, Keep keep) const {
    const Bounds ours = bounds;
    CellIndex index = targets.first;
    for (const Bounds& theirs : targets.bounds) {
      if (meet(ours, theirs)) {
        const double area =
            kept_overlap(model, cell, bounds, grids.target.cell(index), grids.threshold);
        if (area > 0) keep(index, area);
      }
      ++index;
    }
  }
};

using Records = std::vector<std::tuple<CellIndex, CellIndex, double>>;

// In any order.
template <class Model>
Records try_sources(Model model, const GridPair& grids, std::span<const CellIndex> sources,
                    int threads) {
  std::vector<Source<Model>> prepared;
  for (const CellIndex source : sources) prepared.emplace_back(model, grids.source.cell(source));
  constexpr CellIndex cached = 1024;
  Records all;
#pragma omp parallel for num_threads(threads) schedule(dynamic)
  for (CellIndex first = 0; first < grids.target.cells; first += cached) {
    const Targets targets(model, grids.target, first, std::min(first + cached, grids.target.cells));
    Records found;
    for (std::size_t index = 0; index < sources.size(); ++index) {
      prepared[index].try_all(grids, targets, [&](CellIndex target, double area) {
        found.emplace_back(sources[index], target, area);
      });
    }
#pragma omp critical
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

}  // namespace

std::size_t AllPairsSearch::run(const OverlapRoom& room, const Phases& phase) const {
  std::size_t found = 0;
  with_edge_model(grids_.edges, [&](auto model) {
    phase("index");
    const Targets targets(model, grids_.target, 0, grids_.target.cells);
    phase("clip");
    for (CellIndex source = 0; source < grids_.source.cells; ++source) {
      const auto keep = [&](CellIndex target, double area) {
        if (found < room.size) {
          room.source[found] = source;
          room.target[found] = target;
          room.area[found] = area;
        }
        ++found;
      };
      Source(model, grids_.source.cell(source)).try_all(grids_, targets, keep);
    }
  });
  if (room.distance != nullptr && found <= room.size) {
    phase("distances");
    find_distances(grids_, room.first(found), 1);
  }
  return found;
}

OverlapList AllPairsSearch::overlaps_of(std::span<const CellIndex> sources, int threads) const {
  Records found = with_edge_model(
      grids_.edges, [&](auto model) { return try_sources(model, grids_, sources, threads); });
  std::sort(found.begin(), found.end());
  OverlapList list;
  for (const auto& [source, target, area] : found) list.add(source, target, area);
  return list;
}

}  // namespace xgrid
