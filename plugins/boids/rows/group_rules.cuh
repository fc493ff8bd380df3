// The rules for crowds: a warp takes up to 32 boids of a row, and the candidates that they have in
// common.
#pragma once

#include "rows/group_candidates.cuh"
#include "rows/group_sums.cuh"

namespace boids {

constexpr int warps_per_group_block = 4;

// Where each warp has one group, none should hold its block's place while another finishes.
template <bool Dense>
constexpr int group_warps = Dense ? 1 : warps_per_group_block;

__device__ inline bool is_member(Group group) {
  return (group.lanes >> lane_index() & 1) != 0;
}

// Spare lanes repeat the first member.
__device__ inline std::uint32_t slot_in(Group group) {
  return group.first + (is_member(group) ? lane_index() : __ffs(group.lanes) - 1);
}

// For cards before Turing, and for more candidates than the tensor cores' sums can hold.
__device__ __noinline__ void step_group_plainly(const Rules& rules, const Bins& bins,
                                                const Destination& to, Group group,
                                                GroupCandidates candidates) {
  const std::uint32_t slot = slot_in(group);
  Neighbourhood<std::uint64_t> around(rules, bins.boid_in(slot));
  for (std::uint32_t done = 0; done < candidates.size(); done += warp_size) {
    const Boid other = bins.boid_in(candidates.next());
    for (int lane = 0; lane < warp_size; ++lane)
      around.meet(from_lane(other.position, lane), from_lane(other.velocity, lane));
  }
  if (is_member(group)) deliver(bins, to, slot, bins.id_in(slot), around.next(), around.counts());
}

// If the block `shares` the group, its warps each take some of the candidates.
template <int Radii, bool Dense>
__device__ void step_group(GroupStorage& storage, const Rules& rules, const Bins& bins,
                           const Destination& to, Group group, bool shares) {
  const bool delivers = !shares || threadIdx.x < warp_size;
  const std::uint32_t slot = slot_in(group);
  const Vec3 own = xyz(bins.positions[slot]);
  const Box box = warp_box(own);
  GroupCandidates candidates(storage.ranges, bins, own, box);
#if __CUDA_ARCH__ < 750
  if (delivers) step_group_plainly(rules, bins, to, group, candidates);
#else
  if (candidates.size() > bins.most_for_tensor_cores) {
    if (delivers) step_group_plainly(rules, bins, to, group, candidates);
    return;
  }
  if (shares) candidates.keep_share(threadIdx.x / warp_size, warps_per_group_block);
  std::uint32_t fetched = candidates.next();
  float4 position = bins.positions[fetched];
  float4 velocity = bins.velocities[fetched];
  // A scene that is dense throughout is too small to need any origin but zero.
  const WordFrame words(rules, Dense ? Vec3{} : box.low);
  GroupSums<Radii> sums(storage, rules, ScoreFrame(box, bins.grid.reach + bins.grid.slack), words,
                        &bins.positions[slot]);

  // A tile's loads are issued a tile ahead. The loop is cut at the rare branch, so that all else
  // in it is one block for the compiler to interleave.
  const auto begin_tile = [&](std::uint32_t following) {
    sums.share(position, velocity);
    position = bins.positions[following];
    velocity = bins.velocities[following];
    if (!sums.score()) sums.score_exactly(xyz(bins.positions[fetched]));
    fetched = following;
  };
  begin_tile(candidates.next());
#pragma unroll 2
  for (auto left = static_cast<int>(candidates.size()); left > warp_size; left -= warp_size) {
    const std::uint32_t following = candidates.next();
    sums.add();
    begin_tile(following);
  }
  sums.add();
  sums.finish();
  if (shares) __syncthreads();

  if (!delivers || !is_member(group)) return;
  const Sums<std::uint64_t> totals = finished_sums(&storage, shares ? warps_per_group_block : 1);
  const Boid boid = bins.boid_in(slot);
  deliver(bins, to, slot, bins.id_in(slot),
          stepped(rules, boid, words.words(boid.position), totals), totals.others());
#endif
}

// With Dense, there is a warp for each group. Otherwise there may be any number of them, and if
// they are too few to fill the GPU, each gets a block.
template <int Radii, bool Dense>
__global__ void __launch_bounds__(group_warps<Dense>* warp_size,
                                  (Radii == 2 ? 16 : 12) / group_warps<Dense>)
    step_in_groups(const __grid_constant__ Rules rules, const __grid_constant__ Bins bins,
                   const __grid_constant__ Destination to) {
  __shared__ GroupStorage storage[group_warps<Dense>];
  await_previous_kernel();
  if (bins.dense) bins.clock.stop();
  GroupStorage& own = storage[threadIdx.x / warp_size];
  const std::uint32_t groups = *bins.group_count;
  const bool shares = !Dense && groups <= 2 * gridDim.x;
  std::uint32_t group = shares ? blockIdx.x : thread_index() / warp_size;
  while (group < groups) {
    step_group<Radii, Dense>(own, rules, bins, to, bins.groups[group], shares);
    if (Dense) break;
    if (shares) {
      __syncthreads();
      group += gridDim.x;
    } else {
      if (lane_index() == 0)
        group = gridDim.x * warps_per_group_block + atomicAdd(bins.groups_taken, 1);
      __syncwarp();
      group = __shfl_sync(whole_warp, group, 0);
    }
  }
}

}  // namespace boids
