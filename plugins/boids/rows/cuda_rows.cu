#include "chains/cuda_chains.hpp"
#include "gpu/flight_graphs.cuh"
#include "rows/group_rules.cuh"
#include "rows/single_rules.cuh"
#include "rows/sort.cuh"

#include <bit>
#include <numbers>

namespace boids {
namespace {

using assay::check_cuda;
using assay::DeviceBuffer;

// Then no boid is stepped singly, wherever in the cube the flock is.
bool is_dense(const Rules& rules, std::uint32_t boids) {
  constexpr double neighbours_worth_groups = 30;
  return boids * std::numbers::pi / 6 * std::pow(rules.largest_radius / rules.scene_scale, 3) >=
         neighbours_worth_groups;
}

template <bool Dense>
auto group_kernel(const Rules& rules) {
  const bool two_radii = rules.radius[alignment] == rules.radius[cohesion];
  return two_radii ? step_in_groups<2, Dense> : step_in_groups<3, Dense>;
}

class CudaRows : public GraphSolver {
 public:
  CudaRows(const Rules& rules, std::uint32_t boids, FlockSizes sizes, cudaStream_t stream)
      : GraphSolver(stream), rules_(rules), boids_(boids), sizes_(sizes) {
    const auto clear = [&](const auto&... buffers) {
      (check_cuda(cudaMemsetAsync(buffers.data(), 0, buffers.bytes(), stream), "clearing"), ...);
    };
    clear(counts_, block_needs_, landed_, codes_);
    with_threads(padding_slots, padding_slots, stream, false)(pad_slots, bins());
  }

 private:
  void launch(const Flight& flight, Leg leg, cudaStream_t stream) const override {
    const Bins fine = bins();
    for (int step = 0; step < leg.steps; ++step) {
      if (leg.takes_off && step == 0) {
        sort_first(fine, flight, stream);
      } else {
        sort(fine, between_steps(flight), false, stream);
      }
      apply_rules(fine, {flight.to, flight.counts, leg.lands && step == leg.steps - 1}, stream);
    }
  }

  Bins bins() const {
    return {.grid = grid_,
            .coarse_bits = 0,
            .copied_cells = grid_.lattice.wraps() ? most_cells_in_range : 0,
            .coarse = CoarseCode(rules_),
            .boids = boids_,
            .padding = slots_,
            .dense = dense_,
            .large = boids_ >= sizes_.large,
            .most_for_tensor_cores = sizes_.most_candidates,
            .counts = counts_.data(),
            .starts = starts_.data(),
            .block_needs = block_needs_.data(),
            .moved_ids = moved_ids_.data(),
            .positions = positions_.data(),
            .velocities = velocities_.data(),
            .codes = dense_ ? nullptr : codes_.data(),
            .groups = groups_.data(),
            .group_count = group_count_.data(),
            .groups_taken = group_count_.data() + 1,
            .landed = landed_.data(),
            .clock = clock()};
  }

  // With few enough bins that the places where they are being filled stay in L2.
  static Bins coarsened(Bins bins) {
    const std::size_t last_cell = bins.grid.size() - 1;
    bins.coarse_bits = std::max<int>(std::bit_width(last_cell / 4096), 3);
    bins.grid.lines = static_cast<std::uint32_t>(last_cell >> bins.coarse_bits) + 1;
    bins.grid.stride = 4;
    bins.copied_cells = 0;
    bins.dense = false;
    bins.codes = nullptr;
    return bins;
  }

  Unsorted between_steps(const Flight& flight) const {
    return {&flight.to.positions->x, &flight.to.velocities->x, 1, boids_};
  }

  assay::KernelLaunch for_each_boid(cudaStream_t stream, unsigned block_size = 256) const {
    return with_threads(boids_, block_size, stream, early_);
  }

  // The boids have been counted.
  void sort(const Bins& bins, Unsorted from, bool first_step, cudaStream_t stream) const {
    with_threads(std::size_t{bins.grid.lines} * warp_size, scan_block_size, stream, early_)(
        scan_rows, bins, first_step);
    for_each_boid(stream)(scatter_boids, bins, from);
  }

  // The caller's boids are in no order. A large flock is first sorted coarsely.
  void sort_first(const Bins& fine, const Flight& flight, cudaStream_t stream) const {
    const Bins first = fine.large ? coarsened(fine) : fine;
    for_each_boid(stream)(count_boids, first, flight.from.positions);
    sort(first, {&flight.from.positions->x, &flight.from.velocities->x, 3, 1}, true, stream);
    if (!fine.large) return;
    for_each_boid(stream)(count_sorted_boids, fine, flight.to);
    sort(fine, between_steps(flight), true, stream);
  }

  // Launched early, the blocks of the rules would crowd the multiprocessors that happen to be free.
  void apply_rules(const Bins& bins, const Destination& to, cudaStream_t stream) const {
    if (!dense_)
      with_threads(boids_, single_block_size, stream, false)(step_singly, rules_, bins, to);
    if (dense_ && boids_ > resident_blocks_ * 2 * warp_size) {
      with_threads(groups_.size() * warp_size, group_warps<true> * warp_size, stream, false)(
          group_kernel<true>(rules_), rules_, bins, to);
    } else {
      assay::KernelLaunch{resident_blocks_, group_warps<false> * warp_size, stream,
                          early_ && !dense_}(group_kernel<false>(rules_), rules_, bins, to);
    }
    if (bins.large && to.last_step)
      for_each_boid(stream, boids_per_page)(order_pages, bins, to.flock);
  }

  Rules rules_;
  std::uint32_t boids_;
  FlockSizes sizes_;
  bool dense_ = is_dense(rules_, boids_);
  RowGrid grid_ = dense_ ? grid_for_warps(rules_, boids_) : grid_for_single_boids(rules_, boids_);
  std::uint32_t slots_ = grid_.lattice.wraps() ? 2 * boids_ : boids_;
  bool early_ = assay::can_launch_early(scan_rows);
  unsigned resident_blocks_ = 4 * assay::device_attribute(cudaDevAttrMultiProcessorCount);
  DeviceBuffer<std::uint32_t> counts_{grid_.size()};
  DeviceBuffer<std::uint32_t> starts_{grid_.size()};
  DeviceBuffer<Need> block_needs_{std::max(scan_blocks(grid_), 4096U / rows_per_block)};
  DeviceBuffer<std::uint32_t> moved_ids_{boids_};
  DeviceBuffer<float4> positions_{slots_ + padding_slots};
  DeviceBuffer<float4> velocities_{slots_ + padding_slots};
  DeviceBuffer<std::uint32_t> codes_{dense_ ? 0 : slots_ + padding_slots};
  DeviceBuffer<Group> groups_{dense_ ? boids_ / warp_size + grid_.lines : boids_};
  DeviceBuffer<std::uint32_t> group_count_{2};
  DeviceBuffer<std::uint32_t> landed_{boids_ / boids_per_page + 1};
};

class NoBoids : public Solver {
  void advance(const Flight& /*flight*/, const BeginPhase& /*begin_phase*/) override {}
  std::optional<double> binning_s() const override { return 0; }
};

}  // namespace

std::unique_ptr<Solver> make_cuda_rows(const Rules& rules, std::uint32_t boids, cudaStream_t stream,
                                       FlockSizes sizes) {
  if (boids == 0) return std::make_unique<NoBoids>();
  auto by_rows = std::make_unique<CudaRows>(rules, boids, sizes, stream);
  if (boids > sizes.small || is_dense(rules, boids)) return by_rows;
  return make_cuda_chains(rules, boids, stream, std::move(by_rows));
}

}  // namespace boids
