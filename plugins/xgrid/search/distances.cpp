#include "search/distances.hpp"

namespace xgrid {

void find_distances(const GridPair& grids, const OverlapRoom& room, int threads) {
#pragma omp parallel for num_threads(threads) schedule(dynamic, 4096)
  for (std::size_t first = 0; first < room.size; ++first) {
    if (first > 0 && room.source[first] == room.source[first - 1]) continue;
    const FlatCell source(grids.source.corners(room.source[first]));
    std::size_t end = first;
    for (; end < room.size && room.source[end] == room.source[first]; ++end) {
      find_centroid(source, FlatCell(grids.target.corners(room.target[end])),
                    room.distance + 2 * end);
    }
    subtract_centroid(source, room, first, end);
  }
}

}  // namespace xgrid
