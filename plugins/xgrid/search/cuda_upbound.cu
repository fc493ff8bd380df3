#include "cuda/launch.cuh"
#include "geometry/edge_models.hpp"
#include "search/cuda_distances.hpp"
#include "search/cuda_upbound.hpp"

namespace xgrid {
namespace {

// A source tile against a target tile.
struct Pairing {
  Tile source;
  Tile target;
  int target_number;
  int target_tiles;

  __device__ std::size_t item(CellIndex cell) const {
    return std::size_t{cell} * target_tiles + target_number;
  }
};

struct Slots {
  const std::uint64_t* starts;
  CellIndex* targets;
  double* areas;
};

template <class Model>
__global__ void bound_targets(Model model, GridView grid, Tile tile, Bounds* targets) {
  if (thread_index() >= tile.cells()) return;
  const CellIndex cell = tile.first_cell + thread_index();
  targets[cell] = model.bounds(grid.cell(cell));
}

template <class Model>
__global__ void count_upper_bounds(Model model, GridView grid, Pairing pair,
                                   const Bounds* __restrict__ targets, CellIndex* ranges,
                                   std::uint64_t* counts) {
  if (thread_index() >= pair.source.cells()) return;
  const CellIndex source = pair.source.first_cell + thread_index();
  const Bounds bounds = model.bounds(grid.cell(source));
  const CellIndex tile_end = pair.target.first_cell + pair.target.cells();
  CellIndex count = 0;
  CellIndex first = 0;
  CellIndex end = 0;
  for (CellIndex target = pair.target.first_cell; target < tile_end; ++target) {
    if (!meet(bounds, targets[target])) continue;
    if (count++ == 0) first = target;
    end = target + 1;
  }
  counts[pair.item(source)] = count;
  ranges[2 * pair.item(source)] = first;
  ranges[2 * pair.item(source) + 1] = end;
}

template <class Model>
__global__ void clip_ranges(Model model, GridPair grids, Pairing pair, const Bounds* targets,
                            const CellIndex* ranges, Slots slots, std::uint64_t* kept) {
  if (thread_index() >= pair.source.cells()) return;
  const CellIndex index = pair.source.first_cell + thread_index();
  const std::size_t item = pair.item(index);
  const CellView source = grids.source.cell(index);
  const Bounds bounds = model.bounds(source);
  std::uint64_t slot = slots.starts[item];
  const CellIndex end = ranges[2 * item + 1];
  for (CellIndex target = ranges[2 * item]; target < end; ++target) {
    if (!meet(bounds, targets[target])) continue;
    const double area =
        kept_overlap(model, source, bounds, grids.target.cell(target), grids.threshold);
    if (area == 0) continue;
    slots.targets[slot] = target;
    slots.areas[slot++] = area;
  }
  kept[item] = slot - slots.starts[item];
}

__global__ void compact(std::size_t items, int target_tiles, Slots slots,
                        const std::uint64_t* starts, OverlapRoom room) {
  const std::size_t item = thread_index();
  if (item >= items) return;
  std::uint64_t slot = slots.starts[item];
  for (std::uint64_t at = starts[item]; at < starts[item + 1] && at < room.size; ++at, ++slot) {
    room.source[at] = item / target_tiles;
    room.target[at] = slots.targets[slot];
    room.area[at] = slots.areas[slot];
  }
}

}  // namespace

UpperBoundSearch::UpperBoundSearch(const GridPair& grids, cudaStream_t stream)
    : grids_(grids),
      stream_(stream),
      source_tiles_(fetch(grids.source.tiles, grids.source.tile_count, stream)),
      target_tiles_(fetch(grids.target.tiles, grids.target.tile_count, stream)),
      primitives_(stream) {}

template <class Model>
std::size_t UpperBoundSearch::search(Model model, const OverlapRoom& room, const Phases& phase) {
  const int tiles = grids_.target.tile_count;
  const std::size_t items = std::size_t{grids_.source.cells} * tiles;
  const auto for_each_pairing = [&](auto visit) {
    for (int number = 0; number < tiles; ++number) {
      for (const Tile& source : source_tiles_) {
        visit(Pairing{source, target_tiles_[number], number, tiles});
      }
    }
  };

  phase("index");
  Bounds* targets = bounds_.reserve(grids_.target.cells);
  for (const Tile& tile : target_tiles_) {
    launch(bound_targets<Model>, tile.cells(), stream_, model, grids_.target, tile, targets);
  }
  CellIndex* ranges = ranges_.reserve(2 * items);
  std::uint64_t* starts = slots_.reserve(items + 1);
  for_each_pairing([&](const Pairing& pair) {
    launch(count_upper_bounds<Model>, pair.source.cells(), stream_, model, grids_.source, pair,
           targets, ranges, starts);
  });
  primitives_.counts_to_starts(starts, items);
  const std::uint64_t upper_bound = primitives_.read(starts + items);

  phase("clip");
  const Slots slots{starts, slot_targets_.reserve(upper_bound), slot_areas_.reserve(upper_bound)};
  std::uint64_t* kept = kept_.reserve(items + 1);
  for_each_pairing([&](const Pairing& pair) {
    launch(clip_ranges<Model>, pair.source.cells(), stream_, model, grids_, pair, targets, ranges,
           slots, kept);
  });
  primitives_.counts_to_starts(kept, items);
  launch(compact, items, stream_, items, tiles, slots, kept, room);
  return primitives_.read(kept + items);
}

std::size_t UpperBoundSearch::run(const OverlapRoom& room, const Phases& phase) {
  const std::size_t found =
      with_edge_model(grids_.edges, [&](auto model) { return search(model, room, phase); });
  if (room.distance != nullptr && found <= room.size) {
    phase("distances");
    find_distances(grids_, target_tiles_, room.first(found), stream_);
  }
  return found;
}

}  // namespace xgrid
