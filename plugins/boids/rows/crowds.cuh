// Handing the boids of a crowd over from the kernel for single boids to the one for groups.
#pragma once

#include "rows/bins.cuh"

namespace boids {

// Lists a group for each of the `crowded` lanes and its mates, and returns the lanes in them all.
// Not inlined, so that the usual case keeps its registers.
__device__ __noinline__ unsigned hand_over_crowds(const Bins& bins, Vec3 position, unsigned active,
                                                  unsigned crowded) {
  unsigned taken = 0;
  unsigned led = 0;
  while ((crowded & ~taken) != 0) {
    const int leader = __ffs(crowded & ~taken) - 1;
    const bool is_mate = bins.grid.are_mates(from_lane(position, leader, active), position);
    const unsigned mates = __ballot_sync(active, is_mate) & ~taken;
    if (lane_index() == leader) led = mates;
    taken |= mates;
  }
  if (led != 0) bins.groups[atomicAdd(bins.group_count, 1)] = {thread_index() - lane_index(), led};
  return taken;
}

}  // namespace boids
