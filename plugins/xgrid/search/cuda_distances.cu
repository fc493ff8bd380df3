#include "cuda/launch.cuh"
#include "search/cuda_distances.hpp"
#include "search/distances.hpp"

namespace xgrid {
namespace {

__global__ void find_centroids(GridPair grids, OverlapRoom room) {
  const std::size_t index = thread_index();
  if (index >= room.size) return;
  find_centroid(flat_cell(grids.source.corners(room.source[index])),
                grids.target.corners(room.target[index]), room.distance + 2 * index);
}

__global__ void subtract_centroids(GridView grid, OverlapRoom room) {
  const auto source = static_cast<CellIndex>(thread_index());
  if (source >= grid.cells) return;
  const std::size_t first = count_below(room.source, 0, room.size, source);
  if (first == room.size || room.source[first] != source) return;
  subtract_centroid(flat_cell(grid.corners(source)), room, first);
}

}  // namespace

void find_distances(const GridPair& grids, const OverlapRoom& room, cudaStream_t stream) {
  launch(find_centroids, room.size, stream, grids, room);
  launch(subtract_centroids, grids.source.cells, stream, grids.source, room);
}

}  // namespace xgrid
