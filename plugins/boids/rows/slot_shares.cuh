// Handing out slots and groups to the rows, from within the scan.
#pragma once

#include "rows/bins.cuh"

#include <cub/warp/warp_reduce.cuh>

namespace boids {

constexpr int rows_per_block = 8;
constexpr int scan_block_size = rows_per_block * warp_size;

// Slots in the low half, groups in the high one. The last block's entry in `block_needs` ends up
// as the total.
using Need = unsigned long long;
constexpr Need published = 1ULL << 63;

ASSAY_HOST_DEVICE inline std::uint32_t scan_blocks(const RowGrid& grid) {
  return (grid.lines - 1) / rows_per_block + 1;
}

__device__ inline Need sum_of(const Need* needs, int count) {
  Need total = 0;
  for (int k = 0; k < count; ++k) total += needs[k];
  return total;
}

// Unless the lattice wraps, no range leaves its line, so blocks need not wait for their turn.
__device__ inline Need share_on_arrival(Need* block_needs, const Need* of_rows) {
  __shared__ Need share;
  if (threadIdx.x == 0) {
    share = atomicAdd(&block_needs[gridDim.x - 1], sum_of(of_rows, rows_per_block));
  }
  __syncthreads();
  return share;
}

// Waiting costs microseconds, and keeps a large flock's neighbours in L2 until they are needed
// again. A block publishes its own need, but the last in each batch of 256 publishes all so far;
// so each thread reads at most one earlier block's.
__device__ inline Need share_in_order(volatile Need* block_needs, const Need* of_rows) {
  using Reduce = cub::WarpReduce<Need>;
  __shared__ Reduce::TempStorage storage[rows_per_block];
  __shared__ Need of_earlier[rows_per_block];
  const auto publish = [&](Need before) {
    if (threadIdx.x != 0) return;
    block_needs[blockIdx.x] = (before + sum_of(of_rows, rows_per_block)) | published;
  };
  const std::uint32_t place = blockIdx.x % scan_block_size;
  const bool ends_batch = place == scan_block_size - 1 || blockIdx.x == gridDim.x - 1;
  if (!ends_batch) publish(0);
  Need earlier = threadIdx.x <= place && threadIdx.x < blockIdx.x ? 0 : published;
  while (earlier == 0) earlier = block_needs[blockIdx.x - 1 - threadIdx.x];
  const int warp = threadIdx.x / warp_size;
  earlier = Reduce(storage[warp]).Sum(earlier - published);
  if (lane_index() == 0) of_earlier[warp] = earlier;
  __syncthreads();
  const Need share = sum_of(of_earlier, rows_per_block);
  if (ends_batch) publish(share);
  return share;
}

// The first slot and group of this warp's row.
__device__ inline Need share_of_row(const Bins& bins, Need own) {
  __shared__ Need of_rows[rows_per_block];
  const int warp = threadIdx.x / warp_size;
  if (lane_index() == 0) of_rows[warp] = own;
  __syncthreads();
  const Need of_block = bins.large || bins.grid.lattice.wraps()
                            ? share_in_order(bins.block_needs, of_rows)
                            : share_on_arrival(bins.block_needs, of_rows);
  return of_block + sum_of(of_rows, warp);
}

// For the kernel after the scan, with a thread for each boid.
__device__ inline void close_shares(const Bins& bins, std::uint32_t boid) {
  const std::uint32_t blocks = scan_blocks(bins.grid);
  if (boid == 0) *bins.groups_taken = 0;
  for (std::uint32_t block = boid; block < blocks; block += bins.boids) {
    if (block == blocks - 1) *bins.group_count = (bins.block_needs[block] & ~published) >> 32;
    bins.block_needs[block] = 0;
  }
}

}  // namespace boids
