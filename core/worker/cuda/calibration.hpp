// Measurements of the timer and the card themselves.
#pragma once

#include "protocol/messages.hpp"
#include "worker/timer.hpp"

#include <cuda_runtime_api.h>

namespace assay::host {

// The least that two events read with nothing between them. 0 if the gate cannot be used, and then
// nor can the functions below.
double measure_timer_zero(cudaStream_t stream);

// The least step between two times, and what NVIDIA states for it.
double measure_timer_resolution(cudaStream_t stream);
inline constexpr double usual_timer_resolution_s = 0.5e-6;

// Whether a kernel of a few milliseconds has to make way for another process's. `gap_ns` is pinned.
bool is_time_sliced(cudaStream_t stream, std::uint64_t* gap_ns);

// The median reading for each of several kernels that last from 5 µs to 10 ms. A kernel lasts
// until the next one begins, by the card's clock, so the cost of starting and retiring it counts.
std::vector<TimerReading> time_known_kernels(Timer& timer, cudaStream_t stream);

// The best of reading, writing and copying up to 2 GiB, in B/s.
double measure_device_bandwidth(Timer& timer, cudaStream_t stream);

Peaks measure_device_peaks(Timer& timer, cudaStream_t stream);

}  // namespace assay::host
