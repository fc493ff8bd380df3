// Lookups on the GPU. A thread hashes one query; four neighbours then read each of their four
// buckets together, 16 bytes a thread, so that a bucket costs one access and four are in flight.
#pragma once

#include "bucketed/layout.hpp"

namespace cuckoo {

inline constexpr unsigned lookup_threads = 256;
inline constexpr std::uint32_t no_bucket = ~0U;

struct Probe {
  bool hit;
  bool full;
};

// The whole warp must call this. A thread with nothing to ask passes no_bucket.
__device__ inline Probe probe_together(const uint4* table, std::uint32_t bucket, Key key) {
  constexpr unsigned everyone = ~0U;
  const unsigned lane = threadIdx.x % 4;
  uint4 parts[4];
#pragma unroll
  for (int owner = 0; owner < 4; ++owner) {
    const std::uint32_t wanted = __shfl_sync(everyone, bucket, owner, 4);
    parts[owner] = wanted == no_bucket ? uint4{empty_slot, empty_slot, empty_slot, empty_slot}
                                       : __ldcg(table + std::size_t{wanted} * 4 + lane);
  }
  unsigned findings = 0;  // For each owner, a bit for "hit", and four places up one for "has room".
#pragma unroll
  for (int owner = 0; owner < 4; ++owner) {
    const Key wanted = __shfl_sync(everyone, key, owner, 4);
    const uint4 part = parts[owner];
    const bool hit = part.x == wanted || part.y == wanted || part.z == wanted || part.w == wanted;
    findings |= ((hit ? 0x01 : 0) | (part.w == empty_slot ? 0x10 : 0)) << owner;
  }
  findings |= __shfl_xor_sync(everyone, findings, 1);
  findings |= __shfl_xor_sync(everyone, findings, 2);
  findings >>= lane;
  return {(findings & 0x01) != 0, (findings & 0x10) == 0};
}

static __global__ __launch_bounds__(lookup_threads) void find_in_buckets(
    Layout layout, const std::uint32_t* __restrict__ directory, const uint4* table, bool has_marker,
    const Key* queries, std::size_t count, std::uint8_t* found) {
  const std::size_t index = std::size_t{blockIdx.x} * lookup_threads + threadIdx.x;
  const Key key = index < count ? __ldcs(queries + index) : empty_slot;
  const BucketPair pair = layout.buckets_in_table(key, directory);
  const Probe first = probe_together(table, pair.first, key);
  const bool undecided = !first.hit && first.full;
  bool hit = first.hit;
  if (__any_sync(~0U, undecided)) {
    hit |= probe_together(table, undecided ? pair.second : no_bucket, key).hit;
  }
  if (index < count) found[index] = key == empty_slot ? has_marker : hit;
}

}  // namespace cuckoo
