#include "chains/cuda_chains.hpp"
#include "gpu/flight_graphs.cuh"
#include "rows/group_rules.cuh"
#include "rows/single_rules.cuh"
#include "rows/sort.cuh"

#include <numbers>

namespace boids {
namespace {

using assay::check_cuda;
using assay::DeviceBuffer;

struct Plan {
  RowGrid grid;
  void (*step)(Rules, Bins, Destination);
  std::uint32_t group_size;
};

bool is_sparse(const Rules& rules, std::uint32_t boids) {
  constexpr double neighbours_worth_groups = 30;
  return boids * std::numbers::pi / 6 * std::pow(rules.largest_radius / rules.scene_scale, 3) <
         neighbours_worth_groups;
}

Plan plan_for(const Rules& rules, std::uint32_t boids) {
  if (is_sparse(rules, boids) || !fits_group_rules(rules) || !has_hopper_code(scan_rows) ||
      assay::device_attribute(cudaDevAttrComputeCapabilityMajor) != 9) {
    return {grid_for_single_boids(rules, boids), step_singly, 0};
  }
  const bool two_radii = rules.radius[alignment] == rules.radius[cohesion];
  return {grid_for_warps(rules, boids), two_radii ? step_in_groups<2> : step_in_groups<3>,
          warp_size};
}

class CudaRows : public Solver {
 public:
  CudaRows(const Rules& rules, std::uint32_t boids, bool large, cudaStream_t stream)
      : rules_(rules), boids_(boids), large_(large), stream_(stream) {
    const auto clear = [&](const auto& buffer) {
      check_cuda(cudaMemsetAsync(buffer.data(), 0, buffer.bytes(), stream), "clearing counters");
    };
    clear(counts_);
    clear(block_needs_);
    clear(landed_);
    Launches{padding_slots, padding_slots, stream, false}(pad_slots, bins());
  }

  void advance(const Flight& flight, const BeginPhase& /*begin_phase*/) override {
    graphs_.fly(flight, stream_, [&](Step step, cudaStream_t stream) {
      if (step.first) {
        sort_first(flight, stream);
      } else {
        sort(bins(), between_steps(flight), false, stream);
      }
      apply_rules({flight.to, flight.counts, step.last}, stream);
    });
  }

  std::optional<double> binning_s() const override { return bins().clock.seconds(); }

 private:
  Bins bins() const {
    return {.grid = plan_.grid,
            .coarse = CoarseCode(rules_),
            .boids = boids_,
            .group_size = plan_.group_size,
            .large = large_,
            .counts = counts_.data(),
            .starts = starts_.data(),
            .block_needs = block_needs_.data(),
            .moved_ids = moved_ids_.data(),
            .positions = positions_.data(),
            .velocities = velocities_.data(),
            .codes = plan_.group_size == 0 ? codes_.data() : nullptr,
            .groups = groups_.data(),
            .group_count = group_count_.data(),
            .landed = landed_.data(),
            .clock = {binning_ns_.data()}};
  }

  Unsorted between_steps(const Flight& flight) const {
    return {&flight.to.positions->x, &flight.to.velocities->x, 1, boids_};
  }

  Launches for_each_boid(cudaStream_t stream, int block_size = 256) const {
    return {boids_, block_size, stream, can_overlap_};
  }

  // The boids have been counted.
  void sort(const Bins& bins, Unsorted from, bool first_step, cudaStream_t stream) const {
    Launches{std::size_t{bins.grid.rows()} * warp_size, scan_block_size, stream, can_overlap_}(
        scan_rows, bins, first_step);
    for_each_boid(stream)(scatter_boids, bins, from);
  }

  // The caller's boids are in no order. A large flock is first sorted coarsely.
  void sort_first(const Flight& flight, cudaStream_t stream) const {
    Bins first = bins();
    if (large_) {
      first.grid = coarser_grid(rules_, plan_.grid);
      first.group_size = 0;
      first.codes = nullptr;
    }
    for_each_boid(stream)(count_boids, first, flight.from.positions);
    sort(first, {&flight.from.positions->x, &flight.from.velocities->x, 3, 1}, true, stream);
    if (!large_) return;
    for_each_boid(stream)(count_sorted_boids, bins(), flight.to);
    sort(bins(), between_steps(flight), true, stream);
  }

  void apply_rules(const Destination& to, cudaStream_t stream) const {
    // Launched early, its blocks would crowd the multiprocessors that happen to be free.
    const Launches for_rules = plan_.group_size == 0
                                   ? Launches{boids_, single_block_size, stream, false}
                                   : Launches{groups_.size() * warp_size,
                                              warps_per_group_block * warp_size, stream, false};
    for_rules(plan_.step, rules_, bins(), to);
    if (large_ && to.last_step)
      for_each_boid(stream, boids_per_page)(order_pages, bins(), to.flock);
  }

  Rules rules_;
  std::uint32_t boids_;
  bool large_;
  cudaStream_t stream_;
  Plan plan_ = plan_for(rules_, boids_);
  bool can_overlap_ = has_hopper_code(scan_rows);
  DeviceBuffer<std::uint32_t> counts_{plan_.grid.size()};
  DeviceBuffer<std::uint32_t> starts_{plan_.grid.size()};
  DeviceBuffer<Need> block_needs_{scan_blocks(plan_.grid)};
  DeviceBuffer<std::uint32_t> moved_ids_{boids_};
  DeviceBuffer<float4> positions_{boids_ + padding_slots};
  DeviceBuffer<float4> velocities_{boids_ + padding_slots};
  DeviceBuffer<std::uint32_t> codes_{plan_.group_size == 0 ? boids_ + padding_slots : 0};
  DeviceBuffer<SlotRange> groups_{
      plan_.group_size == 0 ? 0 : boids_ / plan_.group_size + plan_.grid.rows()};
  DeviceBuffer<std::uint32_t> group_count_{1};
  DeviceBuffer<std::uint32_t> landed_{boids_ / boids_per_page + 1};
  DeviceBuffer<unsigned long long> binning_ns_{1};
  FlightGraphs graphs_;
};

}  // namespace

std::unique_ptr<Solver> make_cuda_rows(const Rules& rules, std::uint32_t boids, cudaStream_t stream,
                                       FlockSizes sizes) {
  if (boids <= sizes.small && is_sparse(rules, boids))
    return make_cuda_chains(rules, boids, stream);
  return std::make_unique<CudaRows>(rules, boids, boids >= sizes.large, stream);
}

}  // namespace boids
