#include "cuda/launch.cuh"
#include "geometry/edge_models.hpp"
#include "search/cuda_distances.hpp"
#include "search/cuda_indexed.hpp"

#include <type_traits>

namespace xgrid {
namespace {

template <class Model>
constexpr bool is_flat = std::is_same_v<Model, StraightEdges>;

struct alignas(16) Record {
  CellIndex source;
  CellIndex target;
  double area;
};

// A window for each source cell.
struct Windows {
  Window* windows;
  std::uint64_t* starts;     // The number of each one's first candidate.
  Bounds* source_bounds;     // Unless the edges are straight.
  CellIndex* first_sources;  // For each warp of candidates, and one more.
};

// These two try a candidate, given its number.
template <class Model>
struct WindowCandidates {
  static constexpr int blocks = clipping_blocks<is_flat<Model>>;
  GridPair grids;
  Windows all;

  __device__ Record operator()(std::uint64_t candidate) const {
    const CellIndex* sources = all.first_sources + candidate / warp_size;
    const auto source = static_cast<CellIndex>(
        count_below(all.starts, sources[0] + 1, sources[1] + 1, candidate + 1) - 1);
    const auto within = static_cast<CellIndex>(candidate - all.starts[source]);
    const Tile tile = grids.target.tiles[0];
    const Window window = all.windows[source];
    const int i = window.column(within % window.columns, tile.nx);
    const int j = window.first_row + within / window.columns;
    const Bounds box = grids.target.box(tile, i, j);
    Record record{source, tile.cell(i, j), 0};
    if constexpr (is_flat<Model>) {
      record.area = kept_overlap(FlatCell(grids.source.corners(source)), box, grids.threshold);
    } else {
      record.area =
          kept_overlap(grids.source.cell(source), all.source_bounds[source], box, grids.threshold);
    }
    return record;
  }
};

template <class Model>
struct ListedCandidates {
  static constexpr int blocks = clipping_blocks<false>;
  Model model;
  GridPair grids;
  CellPairs pairs;
  const Bounds* source_bounds;
  const Bounds* target_bounds;

  __device__ Record operator()(std::uint64_t candidate) const {
    Record record{pairs.source(candidate), pairs.target(candidate), 0};
    const Bounds& bounds = source_bounds[record.source];
    if (meet(bounds, target_bounds[record.target])) {
      record.area = kept_overlap(model, grids.source.cell(record.source), bounds,
                                 grids.target.cell(record.target), grids.threshold);
    }
    return record;
  }
};

struct Slab {
  std::uint64_t first_candidate;
  std::uint64_t end;
  std::size_t warps;
  std::uint64_t* kept;
  Record* records;  // Each warp's are packed at the front of its 32.
};

template <class Model>
__global__ void bound_cells(Model model, GridView grid, Bounds* bounds) {
  if (thread_index() < grid.cells) bounds[thread_index()] = model.bounds(grid.cell(thread_index()));
}

template <class Model>
__global__ void open_windows(Model model, GridPair grids, Windows all) {
  const std::size_t source = thread_index();
  if (source >= grids.source.cells) return;
  const Bounds bounds = model.bounds(grids.source.cell(source));
  if constexpr (!is_flat<Model>) all.source_bounds[source] = bounds;
  const Window window = lat_lon_window(grids.target, grids.target.tiles[0], bounds);
  all.windows[source] = window;
  all.starts[source] = window.cells();
}

__global__ void assign_warps(Windows all, CellIndex sources, std::size_t warps) {
  const std::size_t warp = thread_index();
  if (warp <= warps)
    all.first_sources[warp] = count_below(all.starts, 0, sources, warp * warp_size + 1) - 1;
}

template <class Candidates>
__global__ void __launch_bounds__(block_size, Candidates::blocks)
    clip_candidates(Candidates try_candidate, Slab slab) {
  const std::size_t warp = thread_index() / warp_size;
  if (warp >= slab.warps) return;
  const unsigned lane = threadIdx.x % warp_size;
  const std::uint64_t candidate = slab.first_candidate + thread_index();
  Record record{};
  if (candidate < slab.end) record = try_candidate(candidate);
  const unsigned keepers = __ballot_sync(~0U, record.area > 0);
  if (record.area > 0)
    slab.records[warp * warp_size + __popc(keepers & ((1U << lane) - 1))] = record;
  if (lane == 0) slab.kept[warp] = __popc(keepers);
}

__global__ void gather_records(Slab slab, std::size_t before, OverlapRoom room) {
  const std::size_t warp = thread_index() / warp_size;
  if (warp >= slab.warps) return;
  const std::size_t at = before + slab.kept[warp] + threadIdx.x % warp_size;
  if (at >= before + slab.kept[warp + 1] || at >= room.size) return;
  const Record record = slab.records[thread_index()];
  room.source[at] = record.source;
  room.target[at] = record.target;
  room.area[at] = record.area;
}

std::size_t warps_for(std::uint64_t candidates) {
  return (candidates + warp_size - 1) / warp_size;
}

}  // namespace

CudaIndexedSearch::CudaIndexedSearch(const GridPair& grids, cudaStream_t stream, std::size_t slab)
    : grids_(grids),
      stream_(stream),
      slab_(slab),
      target_tiles_(fetch(grids.target.tiles, grids.target.tile_count, stream)),
      primitives_(stream),
      finder_(stream) {}

template <class Candidates>
std::size_t CudaIndexedSearch::clip(Candidates candidates, std::uint64_t count,
                                    const OverlapRoom& room) {
  std::size_t found = 0;
  for (std::uint64_t first = 0; first < count; first += slab_) {
    const std::uint64_t end = lesser(first + slab_, count);
    const std::size_t warps = warps_for(end - first);
    const std::size_t threads = warps * warp_size;
    const Slab slab{first, end, warps, kept_.reserve(warps + 1),
                    reinterpret_cast<Record*>(records_.reserve(threads * sizeof(Record)))};
    launch(clip_candidates<Candidates>, threads, stream_, candidates, slab);
    primitives_.counts_to_starts(slab.kept, warps);
    launch(gather_records, threads, stream_, slab, found, room);
    found += primitives_.read(slab.kept + warps);
  }
  return found;
}

template <class Model>
std::size_t CudaIndexedSearch::search_windows(Model model, const OverlapRoom& room,
                                              const Phases& phase) {
  const CellIndex sources = grids_.source.cells;
  Windows all{windows_.reserve(sources), window_starts_.reserve(sources + std::size_t{1}),
              source_bounds_.reserve(is_flat<Model> ? 0 : sources), nullptr};
  launch(open_windows<Model>, sources, stream_, model, grids_, all);
  primitives_.counts_to_starts(all.starts, sources);
  const std::uint64_t count = primitives_.read(all.starts + sources);

  phase("clip");
  all.first_sources = first_sources_.reserve(warps_for(count) + 1);
  launch(assign_warps, warps_for(count) + 1, stream_, all, sources, warps_for(count));
  return clip(WindowCandidates<Model>{grids_, all}, count, room);
}

template <class Model>
std::size_t CudaIndexedSearch::search_tree(Model model, const OverlapRoom& room,
                                           const Phases& phase) {
  const auto bound = [&](const GridView& grid, Scratch<Bounds>& bounds) {
    launch(bound_cells<Model>, grid.cells, stream_, model, grid, bounds.reserve(grid.cells));
    return std::span<const Bounds>(bounds.data(), grid.cells);
  };
  const auto source = bound(grids_.source, source_bounds_);
  const auto target = bound(grids_.target, target_bounds_);
  const CellPairs pairs = finder_.find(source, target);

  phase("clip");
  return clip(ListedCandidates<Model>{model, grids_, pairs, source.data(), target.data()},
              pairs.count, room);
}

std::size_t CudaIndexedSearch::run(const OverlapRoom& room, const Phases& phase) {
  phase("index");
  const std::size_t found = with_edge_model(grids_.edges, [&](auto model) {
    return has_windows(target_tiles_, grids_.edges) ? search_windows(model, room, phase)
                                                    : search_tree(model, room, phase);
  });
  if (room.distance != nullptr && found <= room.size) {
    phase("distances");
    find_distances(grids_, target_tiles_, room.first(found), stream_);
  }
  return found;
}

}  // namespace xgrid
