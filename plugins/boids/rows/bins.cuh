// Sorting the boids into rows on the GPU: count, scan, scatter.
#pragma once

#include "rows/coarse_code.hpp"
#include "rows/row_grid.hpp"

#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

namespace boids {

constexpr int warp_size = 32;
constexpr unsigned whole_warp = ~0U;

// Slots after the last boid's, at infinity, for padding batches of candidates.
constexpr std::uint32_t padding_slots = 2 * warp_size;

__device__ inline Vec3 xyz(float4 record) {
  return {record.x, record.y, record.z};
}

struct Totals {
  unsigned long long cursor;  // Slots handed out in the low half, groups in the high one.
  unsigned long long binning_ns;
  std::uint32_t groups;
};

struct Bins {
  RowGrid grid;
  CoarseCode coarse;
  std::uint32_t boids;
  std::uint32_t group_size;  // 0 if boids are stepped singly.
  // A cell is counted one place to its right. There the scan leaves the cell's start, which the
  // scatter advances to its end, and so to the start of the cell whose place it is.
  std::uint32_t* counts;  // Zero between flights.
  std::uint32_t* starts;
  std::uint32_t* moved_ids;
  float4* positions;     // By slot. The bits of w are the id plus 1, or 0 in the padding.
  float4* velocities;    // Those of w are 1, or 0 in the padding.
  std::uint32_t* codes;  // Only if boids are stepped singly.
  SlotRange* groups;
  Totals* totals;

  __device__ Boid boid_in(std::uint32_t slot) const {
    return {xyz(positions[slot]), xyz(velocities[slot])};
  }
};

// The boids to be sorted. The caller's arrays hold x, y, z for each boid in turn. Between steps,
// those of the flight's destination hold all x, all y and all z, which makes stores coalesce.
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

struct Destination {
  Flock flock;
  Counts* counts;
  bool last_step;
};

__device__ inline std::uint32_t thread_index() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int lane_index() {
  return static_cast<int>(threadIdx.x % warp_size);
}

// Every kernel begins with this: it may have been launched before the previous one ended.
__device__ inline void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// Events between the kernels would cost more than a small flock's step, so they time themselves.
__device__ inline void clock_binning(const Bins& bins, bool begins) {
  if (thread_index() != 0) return;
  unsigned long long now_ns = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now_ns));
  atomicAdd(&bins.totals->binning_ns, begins ? -now_ns : now_ns);
}

__device__ inline void count_boid(const Bins& bins, Vec3 position) {
  atomicAdd(&bins.counts[bins.grid.cell_of(position) + 1], 1);
}

// Stores a boid that has been stepped and, unless the flight is over, counts it for the next sort.
__device__ inline void deliver(const Bins& bins, const Destination& to, std::uint32_t slot,
                               const Boid& boid, Counts counts) {
  const std::uint32_t id = __float_as_uint(bins.positions[slot].w) - 1;
  if (to.last_step) {
    to.flock.store(id, boid);
    if (to.counts != nullptr) to.counts[id] = counts;
    return;
  }
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t at = std::size_t{bins.boids} * axis + slot;
    reinterpret_cast<float*>(to.flock.positions)[at] = boid.position[axis];
    reinterpret_cast<float*>(to.flock.velocities)[at] = boid.velocity[axis];
  }
  bins.moved_ids[slot] = id;
  count_boid(bins, boid.position);
}

__global__ void count_boids(Bins bins, const Vec3* positions) {
  await_previous_kernel();
  const std::uint32_t id = thread_index();
  if (id == 0) bins.totals->binning_ns = 0;
  clock_binning(bins, true);
  if (id < padding_slots) {
    bins.positions[bins.boids + id] = {INFINITY, INFINITY, INFINITY, 0};
    bins.velocities[bins.boids + id] = {};
    if (bins.group_size == 0) bins.codes[bins.boids + id] = 0;
  }
  if (id >= bins.boids) return;
  bins.moved_ids[id] = id;
  count_boid(bins, positions[id]);
}

constexpr int rows_per_block = 8;

// A warp turns a row's counts into starts, and cuts the row into groups. No range crosses from one
// row to the next, so blocks take their slots in whatever order they arrive, without waiting.
__global__ void __launch_bounds__(rows_per_block* warp_size) scan_rows(Bins bins, bool first_step) {
  using Reduce = cub::WarpReduce<std::uint32_t>;
  using Scan = cub::WarpScan<std::uint32_t>;
  __shared__ Reduce::TempStorage reduce_storage[rows_per_block];
  __shared__ Scan::TempStorage scan_storage[rows_per_block];
  __shared__ unsigned long long needs[rows_per_block];
  __shared__ unsigned long long block_share;
  const int warp = threadIdx.x / warp_size;
  const int lane = lane_index();
  const std::uint32_t row = thread_index() / warp_size;
  const std::uint32_t quads = row < bins.grid.rows() ? bins.grid.stride / 4 : 0;
  uint4* counts = reinterpret_cast<uint4*>(bins.counts) + row * quads;
  uint4* starts = reinterpret_cast<uint4*>(bins.starts) + row * quads;
  const auto sum_of = [](uint4 quad) { return quad.x + quad.y + quad.z + quad.w; };
  await_previous_kernel();
  if (!first_step) clock_binning(bins, true);

  std::uint32_t boids = 0;
#pragma unroll 4
  for (std::uint32_t quad = lane; quad < quads; quad += warp_size) boids += sum_of(counts[quad]);
  boids = __shfl_sync(whole_warp, Reduce(reduce_storage[warp]).Sum(boids), 0);
  const std::uint32_t groups =
      bins.group_size == 0 ? 0 : (boids + bins.group_size - 1) / bins.group_size;
  if (lane == 0) needs[warp] = static_cast<unsigned long long>(groups) << 32 | boids;
  __syncthreads();
  const auto needs_before = [&](int end) {
    unsigned long long sum = 0;
    for (int other = 0; other < end; ++other) sum += needs[other];
    return sum;
  };
  if (threadIdx.x == 0) block_share = atomicAdd(&bins.totals->cursor, needs_before(rows_per_block));
  __syncthreads();
  const unsigned long long share = block_share + needs_before(warp);
  const auto first_slot = static_cast<std::uint32_t>(share);

  std::uint32_t next_slot = first_slot;
  for (std::uint32_t quad = lane; quad - lane < quads; quad += warp_size) {
    const uint4 count = quad < quads ? counts[quad] : uint4{};
    std::uint32_t before = 0;
    std::uint32_t all = 0;
    Scan(scan_storage[warp]).ExclusiveSum(sum_of(count), before, all);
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
    bins.groups[(share >> 32) + group] = {begin(group), begin(group + 1)};
  }
}

__global__ void scatter_boids(Bins bins, Unsorted from) {
  await_previous_kernel();
  const std::uint32_t index = thread_index();
  if (index >= bins.boids) return;
  const Vec3 p = from.load(from.positions, index);
  const Vec3 v = from.load(from.velocities, index);
  const std::uint32_t id = bins.moved_ids[index];
  const std::uint32_t slot = atomicAdd(&bins.starts[bins.grid.cell_of(p) + 1], 1);
  if (bins.group_size == 0) bins.codes[slot] = bins.coarse.of(p);
  bins.positions[slot] = {p.x, p.y, p.z, __uint_as_float(id + 1)};
  bins.velocities[slot] = {v.x, v.y, v.z, __uint_as_float(1)};
  if (index == 0) bins.totals->groups = atomicExch(&bins.totals->cursor, 0) >> 32;
}

}  // namespace boids
