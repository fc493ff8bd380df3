// How fast a device can multiply and add, in each precision. A peak that could not be measured
// undisturbed is left out.
#pragma once

#include "worker/gpu.hpp"

namespace assay::host {

// On every core that can be kept busy, with the widest vectors.
Peaks measure_host_peaks();
Peaks measure_gpu_peaks(Gpu& gpu);

}  // namespace assay::host
