#pragma once

#include "search/overlaps.hpp"

#include <cuda_runtime_api.h>

#include <span>

namespace xgrid {

// Fills room.distance from the rest of it, on the device. Only `target_tiles` is on the host.
void find_distances(const GridPair& grids, std::span<const Tile> target_tiles,
                    const OverlapRoom& room, cudaStream_t stream);

}  // namespace xgrid
