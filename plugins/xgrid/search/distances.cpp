#include "search/distances.hpp"

namespace xgrid {

void find_distances(const GridPair& grids, const OverlapRoom& room, int threads) {
#pragma omp parallel for num_threads(threads) schedule(dynamic, 4096)
  for (std::size_t first = 0; first < room.size; ++first) {
    if (!starts_source(room.source, first)) continue;
    const FlatCell source(grids.source.corners(room.source[first]));
    for (std::size_t at = first; at < room.size && room.source[at] == room.source[first]; ++at) {
      find_centroid(source, FlatCell(grids.target.corners(room.target[at])),
                    room.distance + 2 * at);
    }
    subtract_centroid(source, room, first);
  }
}

}  // namespace xgrid
