#include "cuda/launch.cuh"
#include "search/cuda_distances.hpp"
#include "search/cuda_indexed.hpp"

namespace xgrid {
namespace {

constexpr unsigned warp_size = 32;

struct alignas(16) Record {
  CellIndex source;
  CellIndex target;
  double area;
};

struct Windows {
  std::size_t count;
  Window* windows;
  std::uint64_t* starts;  // The number of each one's first candidate.
  Bounds* source_bounds;  // Null if all targets are boxes.
};

struct Slab {
  std::uint64_t first_candidate;
  std::uint64_t end;
  std::size_t warps;
  std::uint64_t* first_windows;  // For each warp, and one more.
  std::uint64_t* kept;
  Record* records;  // Each warp's are packed at the front of its 32.
};

template <class Model>
__global__ void build_leaves(GridView grid, std::size_t count, Bounds* leaves) {
  if (thread_index() < count) leaves[thread_index()] = Model::bounds(grid.corners(thread_index()));
}

__global__ void build_level(GridView grid, Forest forest, int level) {
  for (int tree = 0; tree < grid.tile_count; ++tree) {
    const Tile tile = grid.tiles[tree];
    if (level > forest.shapes[tree].top || thread_index() >= nodes_at(tile, level)) continue;
    forest.build_node(tree, tile, level, thread_index());
  }
}

template <class Model, bool BoxesOnly>
__global__ void open_windows(GridPair grids, Forest forest, Windows all) {
  const std::size_t source = thread_index();
  if (source >= grids.source.cells) return;
  const Bounds bounds = Model::bounds(grids.source.corners(source));
  const auto store = [&](int tile, const Window& window) {
    all.windows[source * grids.target.tile_count + tile] = window;
    all.starts[source * grids.target.tile_count + tile] = window.cells();
  };
  if constexpr (BoxesOnly) {
    store(0, lat_lon_window(grids.target, grids.target.tiles[0], bounds));
  } else {
    all.source_bounds[source] = bounds;
    find_windows<Model>(grids.target, forest, bounds, store);
  }
}

__global__ void assign_warps(Windows all, Slab slab) {
  const std::size_t warp = thread_index();
  if (warp > slab.warps) return;
  const std::uint64_t candidate = slab.first_candidate + warp * warp_size;
  slab.first_windows[warp] = count_below(all.starts, 0, all.count, candidate + 1) - 1;
}

template <class Model, bool BoxesOnly>
__device__ Record try_candidate(const GridPair& grids, const Forest& forest, const Windows& all,
                                std::size_t item, CellIndex within) {
  const int tiles = BoxesOnly ? 1 : grids.target.tile_count;
  const auto source = static_cast<CellIndex>(item / tiles);
  const Tile tile = grids.target.tiles[item % tiles];
  const Window window = all.windows[item];
  const int i = window.column(within % window.columns, tile.nx);
  const int j = window.first_row + within / window.columns;
  Record record{source, tile.cell(i, j), 0};
  if constexpr (BoxesOnly) {
    record.area = try_box(FlatCell(grids.source.corners(source)), grids.target.corners(tile, i, j),
                          grids.threshold);
  } else if ((is_flat<Model> && tile.is_lat_lon) ||
             meet(all.source_bounds[source], forest.leaves[record.target])) {
    record.area = try_cell<Model>(typename Model::Cell(grids.source.corners(source)),
                                  grids.target.corners(tile, i, j), grids.threshold);
  }
  return record;
}

template <class Model, bool BoxesOnly>
__global__ void __launch_bounds__(block_size, clipping_blocks<BoxesOnly>)
    clip_candidates(GridPair grids, Forest forest, Windows all, Slab slab) {
  const std::size_t warp = thread_index() / warp_size;
  if (warp >= slab.warps) return;
  const unsigned lane = threadIdx.x % warp_size;
  const std::uint64_t candidate = slab.first_candidate + thread_index();
  Record record{};
  if (candidate < slab.end) {
    const std::size_t item = count_below(all.starts, slab.first_windows[warp] + 1,
                                         slab.first_windows[warp + 1] + 1, candidate + 1) -
                             1;
    record =
        try_candidate<Model, BoxesOnly>(grids, forest, all, item, candidate - all.starts[item]);
  }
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

}  // namespace

CudaIndexedSearch::CudaIndexedSearch(const GridPair& grids, cudaStream_t stream, std::size_t slab)
    : grids_(grids),
      stream_(stream),
      slab_(slab),
      target_tiles_(fetch(grids.target.tiles, grids.target.tile_count, stream)),
      plan_(target_tiles_, grids.great_circles),
      primitives_(stream) {
  assay::check_cuda(
      cudaMemcpyAsync(shapes_.reserve(plan_.shapes.size()), plan_.shapes.data(),
                      plan_.shapes.size() * sizeof(TreeShape), cudaMemcpyHostToDevice, stream),
      "copying the trees' shapes");
}

template <class Model>
Forest CudaIndexedSearch::grow_forest() {
  const Forest forest{shapes_.data(), leaves_.reserve(plan_.leaves), nodes_.reserve(plan_.nodes)};
  launch(build_leaves<Model>, plan_.leaves, stream_, grids_.target, plan_.leaves, forest.leaves);
  for (int level = 1; level <= plan_.top; ++level) {
    std::size_t widest = 0;
    for (const Tile& tile : target_tiles_) widest = greater(widest, nodes_at(tile, level));
    launch(build_level, widest, stream_, grids_.target, forest, level);
  }
  return forest;
}

template <class Model, bool BoxesOnly>
std::size_t CudaIndexedSearch::search(const OverlapRoom& room, const Phases& phase) {
  phase("index");
  const Forest forest = grow_forest<Model>();
  const std::size_t count = std::size_t{grids_.source.cells} * target_tiles_.size();
  const Windows all{count, windows_.reserve(count), window_starts_.reserve(count + 1),
                    source_bounds_.reserve(BoxesOnly ? 0 : grids_.source.cells)};
  launch(open_windows<Model, BoxesOnly>, grids_.source.cells, stream_, grids_, forest, all);
  primitives_.counts_to_starts(all.starts, count);
  const std::uint64_t candidates = primitives_.read(all.starts + count);

  phase("clip");
  std::size_t found = 0;
  for (std::uint64_t first = 0; first < candidates; first += slab_) {
    const std::uint64_t end = lesser(first + slab_, candidates);
    const std::size_t warps = (end - first + warp_size - 1) / warp_size;
    const std::size_t threads = warps * warp_size;
    const Slab slab{first,
                    end,
                    warps,
                    first_windows_.reserve(warps + 1),
                    kept_.reserve(warps + 1),
                    reinterpret_cast<Record*>(records_.reserve(threads * sizeof(Record)))};
    launch(assign_warps, warps + 1, stream_, all, slab);
    launch(clip_candidates<Model, BoxesOnly>, threads, stream_, grids_, forest, all, slab);
    primitives_.counts_to_starts(slab.kept, warps);
    launch(gather_records, threads, stream_, slab, found, room);
    found += primitives_.read(slab.kept + warps);
  }
  return found;
}

std::size_t CudaIndexedSearch::run(const OverlapRoom& room, const Phases& phase) {
  const bool boxes_only = plan_.top == 0 && target_tiles_.size() == 1;
  const std::size_t found = grids_.great_circles ? search<GreatCircleEdges, false>(room, phase)
                            : boxes_only         ? search<StraightEdges, true>(room, phase)
                                                 : search<StraightEdges, false>(room, phase);
  if (room.distance != nullptr && found <= room.size) {
    phase("distances");
    find_distances(grids_, target_tiles_, room.first(found), stream_);
  }
  return found;
}

}  // namespace xgrid
