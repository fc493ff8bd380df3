// A flock on the GPU, sorted into rows, and where a boid goes once it has been stepped.
#pragma once

#include "gpu/step_kernels.cuh"
#include "rows/coarse_code.hpp"
#include "rows/row_grid.hpp"

namespace boids {

// The last slots, at infinity, for padding batches of candidates.
constexpr std::uint32_t padding_slots = 2 * warp_size;

// A large flock lands in two moves: each boid to the page of its id, and then to its place there.
constexpr std::uint32_t boids_per_page = 1024;

// The boids in some of the 32 slots from `first` on: a bit for each.
struct alignas(8) Group {
  std::uint32_t first, lanes;
};

struct Bins {
  RowGrid grid;
  // In a first, coarse sort, 2^this cells share a counter, and each counter is a line of its own.
  std::uint32_t coarse_bits;
  // Where the lattice wraps, the boids of its first cells are also entered after its last, so that
  // every range is unbroken. These copies come after the flock's own slots.
  std::uint32_t copied_cells;
  CoarseCode coarse;
  std::uint32_t boids;
  std::uint32_t padding;  // The first slot of it.
  bool dense;             // Throughout, so that the scan cuts all rows into groups.
  bool large;             // Far larger than L2.
  std::uint32_t most_for_tensor_cores;
  // A cell is counted one place to its right. There the scan leaves the cell's start, which the
  // scatter advances to its end, and so to the start of the cell whose place it is.
  std::uint32_t* counts;  // Zero between flights.
  std::uint32_t* starts;
  unsigned long long* block_needs;  // Of the scan's blocks. Zero between scans.
  std::uint32_t* moved_ids;
  float4* positions;     // By slot. The bits of w are the id plus 1, or 0 in the padding.
  float4* velocities;    // Those of w are 1, or 0 in the padding.
  std::uint32_t* codes;  // Null if it is dense.
  Group* groups;
  std::uint32_t* group_count;
  std::uint32_t* groups_taken;  // Beyond the first of each warp.
  std::uint32_t* landed;        // By page, and zero between flights.
  BinningClock clock;

  __device__ Boid boid_in(std::uint32_t slot) const {
    return {xyz(positions[slot]), xyz(velocities[slot])};
  }
  __device__ std::uint32_t id_in(std::uint32_t slot) const {
    return __float_as_uint(positions[slot].w) - 1;
  }
  __device__ SlotRange slots_of(Cells cells) const {
    return {starts[cells.first], starts[cells.first + cells.count]};
  }

  // Calls visit(place) with the position's place in `counts` and `starts`, and with its copy's.
  template <class Visit>
  __device__ void each_place(Vec3 position, Visit visit) const {
    const std::uint32_t cell = grid.cell_of(position);
    visit((coarse_bits == 0 ? cell : (cell >> coarse_bits) * grid.stride) + 1);
    if (cell < copied_cells) visit(cell + grid.lattice.mask + 2);
  }
  __device__ void count(Vec3 position) const {
    each_place(position, [&](std::uint32_t place) { atomicAdd(&counts[place], 1); });
  }
};

// Between steps, the flight's destination holds all x, all y and all z, which makes stores
// coalesce.
__device__ inline void keep_for_next_sort(const Bins& bins, Flock flock, std::uint32_t slot,
                                          std::uint32_t id, const Boid& boid) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t at = std::size_t{bins.boids} * axis + slot;
    reinterpret_cast<float*>(flock.positions)[at] = boid.position[axis];
    reinterpret_cast<float*>(flock.velocities)[at] = boid.velocity[axis];
  }
  bins.moved_ids[slot] = id;
  bins.count(boid.position);
}

__device__ inline void deliver(const Bins& bins, const Destination& to, std::uint32_t slot,
                               std::uint32_t id, const Boid& boid, Counts counts) {
  if (!to.last_step) return keep_for_next_sort(bins, to.flock, slot, id, boid);
  std::uint32_t place = id;
  if (bins.large) {
    const std::uint32_t page = id / boids_per_page;
    place = page * boids_per_page + atomicAdd(&bins.landed[page], 1);
    bins.moved_ids[place] = id;
  }
  to.flock.store(place, boid);
  if (to.counts != nullptr) to.counts[id] = counts;
}

}  // namespace boids
