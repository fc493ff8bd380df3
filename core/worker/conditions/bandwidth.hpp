// The best of reading, writing and copying. What was disturbed is measured again for a while.
#pragma once

#include "worker/gpu.hpp"

namespace assay::host {

// Of main memory, on every core that can be kept busy.
Bandwidth measure_host_bandwidth();
Bandwidth measure_gpu_bandwidth(Gpu& gpu);

}  // namespace assay::host
