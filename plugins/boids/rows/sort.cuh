// Sorting the boids into rows on the GPU: count, scan, scatter; and back into the order of ids.
#pragma once

#include "rows/slot_shares.cuh"

#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

namespace boids {

// The boids to be sorted: x, y, z for each in turn, or as keep_for_next_sort leaves them.
struct Unsorted {
  const float* positions;
  const float* velocities;
  std::size_t boid_stride;
  std::size_t axis_stride;

  __device__ Vec3 load(const float* array, std::uint32_t index) const {
    const float* x = array + index * boid_stride;
    return {x[0], x[axis_stride], x[2 * axis_stride]};
  }
};

__global__ void pad_slots(Bins bins) {
  const std::uint32_t slot = bins.padding + thread_index();
  bins.positions[slot] = {INFINITY, INFINITY, INFINITY, 0};
  bins.velocities[slot] = {};
}

__global__ void count_boids(Bins bins, const Vec3* positions) {
  await_previous_kernel();
  bins.clock.start();
  const std::uint32_t id = thread_index();
  if (id >= bins.boids) return;
  bins.moved_ids[id] = id;
  bins.count(positions[id]);
}

// Follows a sort by another grid.
__global__ void count_sorted_boids(Bins bins, Flock flock) {
  await_previous_kernel();
  const std::uint32_t slot = thread_index();
  if (slot >= bins.boids) return;
  keep_for_next_sort(bins, flock, slot, bins.id_in(slot), bins.boid_in(slot));
}

// A warp turns a line's counts into starts. In a dense scene it also cuts that row into groups.
__global__ void __launch_bounds__(scan_block_size) scan_rows(Bins bins, bool first_step) {
  using Reduce = cub::WarpReduce<std::uint32_t>;
  using Scan = cub::WarpScan<std::uint32_t>;
  __shared__ Reduce::TempStorage reduce_storage[rows_per_block];
  __shared__ Scan::TempStorage scan_storage[rows_per_block];
  const int warp = threadIdx.x / warp_size;
  const int lane = lane_index();
  const std::uint32_t row = thread_index() / warp_size;
  const std::uint32_t quads = row < bins.grid.lines ? bins.grid.stride / 4 : 0;
  uint4* counts = reinterpret_cast<uint4*>(bins.counts) + row * quads;
  uint4* starts = reinterpret_cast<uint4*>(bins.starts) + row * quads;
  const auto boids_in = [](uint4 quad) { return quad.x + quad.y + quad.z + quad.w; };
  await_previous_kernel();
  if (!first_step) bins.clock.resume();

  std::uint32_t boids = 0;
#pragma unroll 4
  for (std::uint32_t quad = lane; quad < quads; quad += warp_size) boids += boids_in(counts[quad]);
  boids = __shfl_sync(whole_warp, Reduce(reduce_storage[warp]).Sum(boids), 0);
  const std::uint32_t groups = bins.dense ? (boids + warp_size - 1) / warp_size : 0;
  const Need share = share_of_row(bins, Need{groups} << 32 | boids);
  const auto first_slot = static_cast<std::uint32_t>(share);

  std::uint32_t next_slot = first_slot;
  for (std::uint32_t quad = lane; quad - lane < quads; quad += warp_size) {
    const uint4 count = quad < quads ? counts[quad] : uint4{};
    std::uint32_t before = 0;
    std::uint32_t all = 0;
    Scan(scan_storage[warp]).ExclusiveSum(boids_in(count), before, all);
    const std::uint32_t start = next_slot + before;
    next_slot += all;
    if (quad >= quads) continue;
    starts[quad] = {start, start + count.x, start + count.x + count.y,
                    start + count.x + count.y + count.z};
    counts[quad] = {};
  }
  // Groups of nearly equal size have smaller boxes than full ones and a remainder.
  for (std::uint32_t group = lane; group < groups; group += warp_size) {
    const auto begin = [&](std::uint32_t index) {
      return first_slot + index * (boids / groups) + min(index, boids % groups);
    };
    const std::uint32_t size = begin(group + 1) - begin(group);
    bins.groups[(share >> 32) + group] = {begin(group), whole_warp >> (warp_size - size)};
  }
}

__global__ void scatter_boids(Bins bins, Unsorted from) {
  await_previous_kernel();
  const std::uint32_t index = thread_index();
  if (index >= bins.boids) return;
  const Vec3 p = from.load(from.positions, index);
  const Vec3 v = from.load(from.velocities, index);
  const std::uint32_t id = bins.moved_ids[index];
  bins.each_place(p, [&](std::uint32_t place) {
    const std::uint32_t slot = atomicAdd(&bins.starts[place], 1);
    if (bins.codes != nullptr) bins.codes[slot] = bins.coarse.of(p);
    bins.positions[slot] = {p.x, p.y, p.z, __uint_as_float(id + 1)};
    bins.velocities[slot] = {v.x, v.y, v.z, __uint_as_float(1)};
  });
  close_shares(bins, index);
}

// A block puts the boids of a page in order.
__global__ void __launch_bounds__(boids_per_page) order_pages(Bins bins, Flock flock) {
  __shared__ Boid page[boids_per_page];
  await_previous_kernel();
  const std::uint32_t place = thread_index();
  if (threadIdx.x == 0) bins.landed[blockIdx.x] = 0;
  const ConstFlock moved = flock;
  if (place < bins.boids) page[bins.moved_ids[place] % boids_per_page] = moved[place];
  __syncthreads();
  if (place < bins.boids) flock.store(place, page[threadIdx.x]);
}

}  // namespace boids
