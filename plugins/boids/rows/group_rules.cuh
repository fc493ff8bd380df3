// The rules for dense scenes: a warp takes up to 32 consecutive boids of a row, and the candidates
// that they have in common.
#pragma once

#include "rows/bins.cuh"

#if __CUDA_ARCH__ >= 900
#include "rows/group_candidates.cuh"
#include "rows/group_sums.cuh"
#endif

namespace boids {

constexpr int warps_per_group_block = 4;

// The words of positions are 32-bit integers here, which limits the scene.
inline bool fits_group_rules(const Rules& rules) {
  return rules.scene_scale * rules.quanta_per_length < 0x1p31F;
}

#if __CUDA_ARCH__ >= 900
// Of the warp's boids, to within a quantum, which the grid's reach allows for.
__device__ inline Box warp_box(const Rules& rules, Words words) {
  float low[3];
  float high[3];
  const auto coordinate = [&](std::uint32_t word) {
    return static_cast<float>(static_cast<int>(word ^ sign_bit)) * rules.position_quantum;
  };
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = coordinate(__reduce_min_sync(whole_warp, words.of[axis]));
    high[axis] = coordinate(__reduce_max_sync(whole_warp, words.of[axis]));
  }
  return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

template <int Radii>
__device__ void step_group(GroupStorage& storage, const Rules& rules, const Bins& bins,
                           const Destination& to, SlotRange group) {
  const std::uint32_t slot =
      min(group.begin + lane_index(), group.end - 1);  // Spare lanes repeat the last.
  const Vec3 own = xyz(bins.positions[slot]);
  const Box box = warp_box(rules, absolute_words(rules, own));
  GroupCandidates candidates(storage.ranges, bins, own, box);
  std::uint32_t fetched = candidates.next();
  float4 position = bins.positions[fetched];
  float4 velocity = bins.velocities[fetched];
  GroupSums<Radii> sums(storage, rules, ScoreFrame(box, bins.grid.reach), &bins.positions[slot]);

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
#pragma unroll 1
  for (auto left = static_cast<int>(candidates.size()); left > warp_size; left -= warp_size) {
    const std::uint32_t following = candidates.next();
    sums.add();
    begin_tile(following);
  }
  sums.add();

  const Sums<std::uint64_t> totals = sums.sums();
  if (group.begin + lane_index() >= group.end) return;
  const Boid boid = bins.boid_in(slot);
  deliver(bins, to, slot, bins.id_in(slot),
          stepped(rules, boid, absolute_words(rules, boid.position), totals), totals.others());
}
#endif

template <int Radii>
__global__ void __launch_bounds__(warps_per_group_block* warp_size, Radii == 2 ? 4 : 3)
    step_in_groups([[maybe_unused]] Rules rules, [[maybe_unused]] Bins bins,
                   [[maybe_unused]] Destination to) {
#if __CUDA_ARCH__ >= 900
  __shared__ GroupStorage storage[warps_per_group_block];
  await_previous_kernel();
  bins.clock.stop();
  const std::uint32_t group = thread_index() / warp_size;
  if (group >= *bins.group_count) return;
  step_group<Radii>(storage[threadIdx.x / warp_size], rules, bins, to, bins.groups[group]);
#endif
}

}  // namespace boids
