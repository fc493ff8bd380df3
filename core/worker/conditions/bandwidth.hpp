// The best of reading, writing and copying. What was disturbed is measured again for a while.
#pragma once

#include "worker/gpu.hpp"

namespace assay::host {

// 0 if it is not known.
std::size_t last_cache_bytes();

// Of main memory, on so many cores.
Bandwidth measure_host_bandwidth(int cores);
Bandwidth measure_gpu_bandwidth(Gpu& gpu);

}  // namespace assay::host
