// A small flock's step is all latency, so here it is one kernel, and nothing is sorted. Each cell
// has a linked list of its boids. A warp steps one boid: 27 lanes walk a list each.
#include "chains/cuda_chains.hpp"

#include "cells.hpp"
#include "gpu/flight_graphs.cuh"
#include "gpu/step_kernels.cuh"

#include <cub/warp/warp_reduce.cuh>

namespace boids {
namespace {

constexpr int chain_block_size = 256;

// The bits of position.w are the next boid's id plus 1, or 0 at the end of the chain.
struct alignas(32) Link {
  float4 position, velocity;
};

struct Chains {
  Axis axis;
  std::uint32_t boids;
  std::uint32_t* heads;  // By cell: the first boid's id plus 1.
  Link* links;           // By id.

  __host__ __device__ std::uint32_t cell(int x, int y, int z) const {
    return (z * axis.cells + y) * axis.cells + x;
  }
  __host__ __device__ std::uint32_t cells() const { return cell(0, 0, axis.cells); }

  __device__ void insert(std::uint32_t id, const Boid& boid) const {
    const auto& [p, v] = boid;
    const std::uint32_t next =
        atomicExch(&heads[cell(axis.cell(p.x), axis.cell(p.y), axis.cell(p.z))], id + 1);
    links[id] = {{p.x, p.y, p.z, __uint_as_float(next)}, {v.x, v.y, v.z, 0}};
  }

  // The head of this lane's cell, among the 3 x 3 x 3 that can be within reach.
  __device__ std::uint32_t head_around(Vec3 p, float reach) const {
    const int lane = lane_index();
    const int x = axis.cell(p.x - reach) + lane % 3;
    const int y = axis.cell(p.y - reach) + lane / 3 % 3;
    const int z = axis.cell(p.z - reach) + lane / 9;
    const bool in_reach =
        x <= axis.cell(p.x + reach) && y <= axis.cell(p.y + reach) && z <= axis.cell(p.z + reach);
    return in_reach ? heads[cell(x, y, z)] : 0;
  }
};

// No narrower than the reach, with room for rounding; and with a thread to clear each cell.
Axis chain_axis(const Rules& rules, std::uint32_t boids) {
  const double narrowest = reach_of(rules) + rules.scene_scale * 0x1p-19;
  return {rules.scene_scale,
          std::min(2 * rules.scene_scale / narrowest, std::cbrt(1.0 * boids * warp_size))};
}

__global__ void clear_chains(Chains first, Chains second, BinningClock clock) {
  await_previous_kernel();
  clock.start_from_zero();
  if (thread_index() >= first.cells()) return;
  first.heads[thread_index()] = 0;
  second.heads[thread_index()] = 0;
}

__global__ void chain_boids(ConstFlock flock, Chains chains) {
  await_previous_kernel();
  if (thread_index() < chains.boids) chains.insert(thread_index(), flock[thread_index()]);
}

template <class Word>
__device__ Word warp_total(Word part) {
  typename cub::WarpReduce<Word>::TempStorage unused;
  return cub::WarpReduce<Word>(unused).Sum(part);
}

// Only the first lane's result is whole.
template <class Word>
__device__ Neighbourhood<Word> walk_chains(const Rules& rules, const Link* links, const Boid& own,
                                           std::uint32_t next) {
  Neighbourhood<Word> around(rules, own);
  while (next != 0) {
    const Link other = links[next - 1];
    next = __float_as_uint(other.position.w);
    around.meet_without_branches({xyz(other.position), xyz(other.velocity)});
  }
  around.pool([](auto part) { return warp_total(part); });
  return around;
}

struct Stepped {
  Boid boid;
  Counts counts;
};

// Not inlined, so that the usual case keeps its registers.
__device__ __noinline__ Stepped step_in_64_bits(const Rules& rules, const Link* links, Boid own,
                                                std::uint32_t head) {
  const auto around = walk_chains<std::uint64_t>(rules, links, own, head);
  return {around.next(), around.counts()};
}

// Reads the chains `now`, builds those of the `next` step, and clears those of the one after.
__global__ void __launch_bounds__(chain_block_size, 5)
    step_chained(const __grid_constant__ Rules rules, Chains now, Chains next, Chains after,
                 Destination to, BinningClock clock, bool first_step) {
  await_previous_kernel();
  if (first_step) clock.stop();
  const std::uint32_t id = thread_index() / warp_size;
  if (id >= now.boids) return;
  const Link link = now.links[id];
  if (thread_index() < after.cells()) after.heads[thread_index()] = 0;
  const Boid own{xyz(link.position), xyz(link.velocity)};
  const std::uint32_t head = now.head_around(own.position, reach_of(rules));
  const auto around = walk_chains<std::uint32_t>(rules, now.links, own, head);
  const Stepped stepped = __shfl_sync(whole_warp, around.fits_32_bits(), 0)
                              ? Stepped{around.next(), around.counts()}
                              : step_in_64_bits(rules, now.links, own, head);
  if (lane_index() != 0) return;
  if (!to.last_step) return next.insert(id, stepped.boid);
  to.flock.store(id, stepped.boid);
  if (to.counts != nullptr) to.counts[id] = stepped.counts;
}

class CudaChains : public Solver {
 public:
  CudaChains(const Rules& rules, std::uint32_t boids, cudaStream_t stream)
      : rules_(rules), shape_{chain_axis(rules, boids), boids, nullptr, nullptr}, stream_(stream) {}

  void advance(const Flight& flight, const BeginPhase& /*begin_phase*/) override {
    if (shape_.boids == 0) return;
    graphs_.fly(flight, stream_, [&](Step step, cudaStream_t stream) {
      const auto launch = [&](std::size_t threads) {
        return Launches{threads, chain_block_size, stream, can_overlap_};
      };
      const Chains now = chains_of(step.in_graph);
      const Chains next = chains_of(step.in_graph + 1);
      if (step.first) {
        launch(now.cells())(clear_chains, now, next, clock());
        launch(now.boids)(chain_boids, flight.from, now);
      }
      launch(now.boids * warp_size)(step_chained, rules_, now, next, chains_of(step.in_graph + 2),
                                    {flight.to, flight.counts, step.last}, clock(), step.first);
    });
  }

  std::optional<double> binning_s() const override {
    return shape_.boids == 0 ? 0 : clock().seconds();
  }

 private:
  BinningClock clock() const { return {binning_ns_.data()}; }

  Chains chains_of(int step) const {
    static_assert(FlightGraphs::steps_per_graph % (3 * 2) == 0, "Every graph starts alike.");
    return {shape_.axis, shape_.boids, heads_.data() + step % 3 * shape_.cells(),
            links_.data() + step % 2 * shape_.boids};
  }

  Rules rules_;
  Chains shape_;
  cudaStream_t stream_;
  bool can_overlap_ = has_hopper_code(step_chained);
  assay::DeviceBuffer<std::uint32_t> heads_{3 * shape_.cells()};
  assay::DeviceBuffer<Link> links_{2 * shape_.boids};
  assay::DeviceBuffer<unsigned long long> binning_ns_{1};
  FlightGraphs graphs_;
};

}  // namespace

std::unique_ptr<Solver> make_cuda_chains(const Rules& rules, std::uint32_t boids,
                                         cudaStream_t stream) {
  return std::make_unique<CudaChains>(rules, boids, stream);
}

}  // namespace boids
