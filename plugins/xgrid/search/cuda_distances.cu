#include "cuda/launch.cuh"
#include "search/cuda_distances.hpp"
#include "search/distances.hpp"

#include <algorithm>

namespace xgrid {
namespace {

template <bool BoxesOnly>
__global__ void __launch_bounds__(block_size, clipping_blocks<BoxesOnly>)
    find_centroids(GridPair grids, OverlapRoom room) {
  const std::size_t index = thread_index();
  if (index >= room.size) return;
  const FlatCell source(grids.source.corners(room.source[index]));
  const Corners target = grids.target.corners(room.target[index]);
  if constexpr (BoxesOnly) {
    find_centroid(source, box_of(target), room.distance + 2 * index);
  } else {
    find_centroid(source, FlatCell(target), room.distance + 2 * index);
  }
}

__global__ void subtract_centroids(GridView grid, OverlapRoom room) {
  const auto source = static_cast<CellIndex>(thread_index());
  if (source >= grid.cells) return;
  const std::size_t first = count_below(room.source, 0, room.size, source);
  const std::size_t end = count_below(room.source, 0, room.size, source + 1);
  subtract_centroid(FlatCell(grid.corners(source)), room, first, end);
}

}  // namespace

void find_distances(const GridPair& grids, std::span<const Tile> target_tiles,
                    const OverlapRoom& room, cudaStream_t stream) {
  const bool boxes_only = std::all_of(target_tiles.begin(), target_tiles.end(),
                                      [](const Tile& tile) { return tile.is_lat_lon; });
  launch(boxes_only ? find_centroids<true> : find_centroids<false>, room.size, stream, grids, room);
  launch(subtract_centroids, grids.source.cells, stream, grids.source, room);
}

}  // namespace xgrid
