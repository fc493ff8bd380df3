// The last steps of a Region: placing the keys that found their first bucket full.
#pragma once

#include <cuckoo/gpu/block.cuh>
#include <cuckoo/gpu/region.hpp>

namespace cuckoo::detail {

inline constexpr unsigned region_threads = 384;

// What a block counts while it builds a region.
struct RegionTally {
  std::uint32_t fresh_keys;
  std::uint32_t old_keys;
  std::uint32_t queued;
  std::uint32_t repeats;
  std::uint32_t homeless;
  std::uint32_t longest_chain;

  __device__ std::uint32_t added() const { return fresh_keys - repeats; }
};

// A thread for each queued key; `to_place` has a bit for each of this thread's. The keys that are
// homeless afterwards are listed in place of the links.
template <class Key>
__device__ void place_alone(const Region<Key>& region, unsigned to_place, RegionTally& tally) {
  std::uint32_t longest = 0;
  for (; to_place != 0; to_place &= to_place - 1) {
    const unsigned index = threadIdx.x + lowest(to_place) * region_threads;
    const Homeless<Key> left = region.place(region.queue[index], tally.repeats > 0);
    longest = max(longest, left.evictions);
    if (left.key == marker<Key>) continue;
    region.queue[index] = left.key;
    const bool at_second = left.bucket != region.buckets_of(left.key).first;
    region.links[increment(&tally.homeless)] = index * 2 + (at_second ? 1 : 0);
  }
  if (longest > 0) atomicMax(&tally.longest_chain, longest);
}

// A chain of random evictions is long in a full region, and the block waits for the longest. So a
// team of threads looks at several keys of the bucket, and evicts one that has somewhere to go.
template <class Key>
__device__ void place_in_teams(const Region<Key>& region, RegionTally& tally) {
  constexpr unsigned team = 8;
  const unsigned lane = threadIdx.x % team;
  unsigned next = threadIdx.x / team;
  Key key = marker<Key>;
  std::uint32_t bucket = 0;
  std::uint32_t chain = 0;
  std::uint32_t longest = 0;
  for (;;) {
    if (key == marker<Key> && next < tally.homeless) {
      const unsigned link = region.links[next];
      key = region.queue[link / 2];
      const BucketPair pair = region.buckets_of(key);
      bucket = link % 2 == 1 ? pair.second : pair.first;
      next += region_threads / team;
      chain = blind_evictions;
    }
    const bool busy = key != marker<Key> && longest <= chain_limit;
    if (!__any_sync(whole_warp, busy)) break;
    if (busy) longest = max(longest, ++chain);
    const unsigned position =
        (victim(static_cast<std::uint32_t>(key), chain) + lane) % bucket_slots;
    const Key candidate = peek(region.slots + on_chip(bucket, position));
    std::uint32_t target = region.other_bucket(candidate, bucket);
    const unsigned promising = __ballot_sync(whole_warp, region.has_room(target));
    const unsigned chosen = lowest(promising >> (threadIdx.x % 32 - lane) | 1U << (team - 1));
    if (busy && lane == chosen) {
      key = region.evict(key, bucket, position);
      if (key != candidate) target = region.other_bucket(key, bucket);
      if (key != marker<Key>) key = region.try_to_add(key, target);
    }
    key = __shfl_sync(whole_warp, key, chosen, team);
    bucket = __shfl_sync(whole_warp, target, chosen, team);
  }
  if (longest > 0 && lane == 0) atomicMax(&tally.longest_chain, longest);
}

}  // namespace cuckoo::detail
