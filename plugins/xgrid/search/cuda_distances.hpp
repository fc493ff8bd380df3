#pragma once

#include "search/overlaps.hpp"

#include <cuda_runtime_api.h>

namespace xgrid {

// Fills room.distance from the rest of it, all on the device.
void find_distances(const GridPair& grids, const OverlapRoom& room, cudaStream_t stream);

}  // namespace xgrid
