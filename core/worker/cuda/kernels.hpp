#pragma once

#include "worker/memory/digest.hpp"

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace assay::host {

// Shared with the gate kernel through pinned memory.
struct Gate {
  volatile int open;
  volatile int jammed;
};

// Holds the stream until the gate opens. After half a second it sets `jammed` and gives up.
void launch_gate(Gate* gate, cudaStream_t stream);

// Reads `zeros`, which displaces whatever else is in L2. Writing would do so too, but would leave
// dirty lines for the timed work to write back.
void launch_cache_flush(std::span<std::byte> zeros, cudaStream_t stream);

// Reads `bytes` into L2. It launches even if there are none.
void launch_touch(std::span<std::byte> bytes, cudaStream_t stream);

// An empty kernel, by which a trace finds the ends of a run.
void launch_marker(cudaStream_t stream);

// Like a memset, but it displaces little else from L2.
void launch_fill(std::span<std::byte> bytes, std::uint8_t value, cudaStream_t stream);

// Adds each region's digest to its element of `sums`.
void launch_digests(std::span<const Region> regions, Digest* sums, cudaStream_t stream);

// Takes every thread that the card has, for this long.
void launch_crowd(std::uint64_t length_ns, cudaStream_t stream);

// Runs for this long, and stores the longest stretch in which it was off the card.
void launch_gap_finder(std::uint64_t length_ns, std::uint64_t* gap_ns, cudaStream_t stream);

// Stores when it began, by the card's own clock, unless that is null, and runs for this long.
void launch_spin(std::uint64_t length_ns, std::uint64_t* began_ns, cudaStream_t stream);

}  // namespace assay::host
