// A small flock's step is all latency, so here it is one kernel, and nothing is sorted. Each cell
// has a linked list of its boids. A warp steps one boid: 27 lanes walk a list each.
#include "chains/cuda_chains.hpp"

#include "gpu/flight_graphs.cuh"
#include "rows/row_grid.hpp"

#include <assay/support/launch.cuh>

#include <cub/warp/warp_reduce.cuh>

namespace boids {
namespace {

constexpr int chain_block_size = 256;
constexpr int cells_around = 3 * 3 * 3;
// Longer ones would need wider sums, and take about as long as sorting the flock.
constexpr int longest_chain = most_in_32_bits / cells_around;

// The bits of position.w are the next boid's id plus 1, or 0 at the end of the chain.
struct alignas(32) Link {
  float4 position, velocity;
};

struct Chains {
  RowGrid grid;  // Of cubic cells.
  std::uint32_t boids;
  std::uint32_t* heads;  // By cell: the first boid's id plus 1.
  Link* links;           // By id.

  __host__ __device__ std::uint32_t cells() const { return grid.lattice.mask + 1; }

  __device__ void clear() const {
    for (std::uint32_t cell = thread_index(); cell < cells(); cell += gridDim.x * chain_block_size)
      heads[cell] = 0;
  }

  __device__ std::uint32_t cell_beside(Vec3 p, int x, int y, int z) const {
    return grid.lattice.cell(grid.row_of(p.x) + x, grid.row_of(p.y) + y, grid.row_of(p.z) + z);
  }

  __device__ void insert(std::uint32_t id, const Boid& boid) const {
    const auto& [p, v] = boid;
    const std::uint32_t next = atomicExch(&heads[cell_beside(p, 0, 0, 0)], id + 1);
    links[id] = {{p.x, p.y, p.z, __uint_as_float(next)}, {v.x, v.y, v.z, 0}};
  }

  // The head of this lane's cell, among the 3 x 3 x 3 that can be within reach.
  __device__ std::uint32_t head_around(Vec3 p) const {
    const int lane = lane_index();
    return lane < cells_around ? heads[cell_beside(p, lane % 3 - 1, lane / 3 % 3 - 1, lane / 9 - 1)]
                               : 0;
  }
};

// Once it is raised, the flight's other kernels do nothing. A conditional node in the graph could
// then go on without the host, but takes as long as waiting, and compute-sanitizer fails on it.
struct CrowdFlag {
  std::uint32_t raised;
  int legs_begun;
  int* crowded_leg;  // In host memory, and counted from 1.

  __device__ void raise() {
    if (atomicExch(&raised, 1) == 0) *crowded_leg = legs_begun;
  }
};

__global__ void clear_chains(Chains first, Chains second, CrowdFlag* crowd, int* crowded_leg,
                             bool takes_off, BinningClock clock) {
  await_previous_kernel();
  clock.start();
  if (thread_index() == 0) {
    if (takes_off) *crowd = {0, 0, crowded_leg};
    ++crowd->legs_begun;
  }
  first.clear();
  second.clear();
}

__global__ void chain_boids(ConstFlock flock, Chains chains, Flock copy, const CrowdFlag* crowd) {
  await_previous_kernel();
  if (thread_index() >= chains.boids || crowd->raised != 0) return;
  const Boid boid = flock[thread_index()];
  copy.store(thread_index(), boid);
  chains.insert(thread_index(), boid);
}

// Only the first lane's result is whole. It leaves `next` at 0, unless the chain is too long.
__device__ Neighbourhood<std::uint32_t> walk_chains(const Rules& rules, const Link* links,
                                                    const Boid& own, std::uint32_t& next) {
  Neighbourhood<std::uint32_t> around(rules, own);
#pragma unroll 1
  for (int walked = 0; next != 0 && walked < longest_chain; ++walked) {
    const Link other = links[next - 1];
    next = __float_as_uint(other.position.w);
    around.meet_without_branches({xyz(other.position), xyz(other.velocity)});
  }
  around.pool([](std::uint32_t part) {
    cub::WarpReduce<std::uint32_t>::TempStorage unused;
    return cub::WarpReduce<std::uint32_t>(unused).Sum(part);
  });
  return around;
}

constexpr int chain_blocks = assay::resident_blocks(5, chain_block_size);

// Reads the chains `now`, builds those of the `next` step, and clears those of the one after.
__global__ void __launch_bounds__(chain_block_size, chain_blocks)
    step_chained(const __grid_constant__ Rules rules, Chains now, Chains next, Chains after,
                 Destination to, CrowdFlag* crowd, BinningClock clock, bool first_step) {
  await_previous_kernel();
  if (first_step) clock.stop();
  const std::uint32_t id = thread_index() / warp_size;
  after.clear();
  if (id >= now.boids) return;
  const bool given_up = crowd->raised != 0;
  const Link link = now.links[id];
  const Boid own{xyz(link.position), xyz(link.velocity)};
  std::uint32_t rest = now.head_around(own.position);
  if (__any_sync(whole_warp, given_up)) return;
  const auto around = walk_chains(rules, now.links, own, rest);
  const bool is_crowded = __any_sync(whole_warp, rest != 0);
  if (lane_index() != 0) return;
  if (is_crowded) return crowd->raise();
  if (!to.last_step) return next.insert(id, around.next());
  to.flock.store(id, around.next());
  if (to.counts != nullptr) to.counts[id] = around.counts();
}

RowGrid chain_grid(const Rules& rules, std::uint32_t boids) {
  const double width = least_width(rules, 1);
  return {rules, {width, width}, wrapping_lattice(8.0 * boids, 1)};
}

class CudaChains : public GraphSolver {
 public:
  CudaChains(const Rules& rules, std::uint32_t boids, cudaStream_t stream,
             std::unique_ptr<Solver> in_crowds)
      : GraphSolver(stream),
        rules_(rules),
        shape_{chain_grid(rules, boids), boids, nullptr, nullptr},
        in_crowds_(std::move(in_crowds)) {}

  void advance(const Flight& flight, const BeginPhase& begin_phase) override {
    *crowded_leg_ = 0;
    GraphSolver::advance(flight, begin_phase);
    assay::check_cuda(cudaStreamSynchronize(stream()), "flying a small flock");
    if (*crowded_leg_ == 0) return;
    const int left = flight.steps - (*crowded_leg_ - 1) * steps_per_graph;
    in_crowds_->advance({start_of_leg(), flight.to, left, flight.counts}, begin_phase);
  }

  std::optional<double> binning_s() const override {
    return clock().seconds() + (*crowded_leg_ == 0 ? 0 : in_crowds_->binning_s().value_or(0));
  }

 private:
  // Each leg starts by copying the flock, so that it can be flown again.
  void launch(const Flight& flight, Leg leg, cudaStream_t stream) const override {
    const auto with = [&](std::size_t threads) {
      return with_threads(threads, chain_block_size, stream, early_);
    };
    with(shape_.cells())(clear_chains, chains_of(0), chains_of(1), crowd_.data(),
                         crowded_leg_.get(), leg.takes_off, clock(!leg.takes_off));
    with(shape_.boids)(chain_boids, leg.takes_off ? flight.from : flight.to, chains_of(0),
                       start_of_leg(), crowd_.data());
    for (int step = 0; step < leg.steps; ++step) {
      with(shape_.boids * warp_size)(
          step_chained, rules_, chains_of(step), chains_of(step + 1), chains_of(step + 2),
          {flight.to, flight.counts, step == leg.steps - 1}, crowd_.data(), clock(), step == 0);
    }
  }

  Flock start_of_leg() const { return {start_.data(), start_.data() + shape_.boids}; }

  Chains chains_of(int step) const {
    return {shape_.grid, shape_.boids, heads_.data() + step % 3 * shape_.cells(),
            links_.data() + step % 2 * shape_.boids};
  }

  Rules rules_;
  Chains shape_;
  std::unique_ptr<Solver> in_crowds_;
  bool early_ = assay::can_launch_early(step_chained);
  assay::DeviceBuffer<std::uint32_t> heads_{3 * shape_.cells()};
  assay::DeviceBuffer<Link> links_{2 * shape_.boids};
  assay::DeviceBuffer<Vec3> start_{2 * shape_.boids};
  assay::DeviceBuffer<CrowdFlag> crowd_{1};
  assay::Pinned<int> crowded_leg_ = assay::make_pinned<int>();
};

}  // namespace

std::unique_ptr<Solver> make_cuda_chains(const Rules& rules, std::uint32_t boids,
                                         cudaStream_t stream, std::unique_ptr<Solver> in_crowds) {
  return std::make_unique<CudaChains>(rules, boids, stream, std::move(in_crowds));
}

}  // namespace boids
