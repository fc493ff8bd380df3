#include "rows/graphs.cuh"
#include "rows/group_rules.cuh"
#include "rows/single_rules.cuh"
#include "solvers.hpp"

#include <numbers>
#include <tuple>

namespace boids {
namespace {

using assay::check_cuda;
using assay::DeviceBuffer;

struct Plan {
  RowGrid grid;
  void (*step)(Rules, Bins, Destination);
  std::uint32_t group_size;
  bool can_overlap;
};

// Whether the kernels, as this GPU runs them, were compiled with Hopper's instructions.
bool has_hopper_code() {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, scan_rows), "inspecting a kernel");
  return attributes.ptxVersion >= 90;
}

Plan plan_for(const Rules& rules, std::uint32_t boids) {
  constexpr double neighbours_worth_groups = 14;
  const bool hopper_code = has_hopper_code();
  const double neighbours =
      boids * std::numbers::pi / 6 * std::pow(rules.largest_radius / rules.scene_scale, 3);
  if (neighbours < neighbours_worth_groups || !fits_group_rules(rules) || !hopper_code ||
      assay::device_attribute(cudaDevAttrComputeCapabilityMajor) != 9) {
    return {grid_for_single_boids(rules, boids), step_singly, 0, hopper_code};
  }
  const bool two_radii = rules.radius[alignment] == rules.radius[cohesion];
  return {grid_for_warps(rules, boids), two_radii ? step_in_groups<2> : step_in_groups<3>,
          warp_size, true};
}

struct Launches {
  std::size_t threads;
  int block_size;
  cudaStream_t stream;
  bool early;  // Before the previous kernel has ended.

  template <class... Arguments>
  void operator()(void (*kernel)(Arguments...), Arguments... arguments) const {
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{dim3((threads - 1) / block_size + 1),
                                    dim3(block_size),
                                    0,
                                    stream,
                                    &overlap,
                                    early ? 1U : 0U};
    check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
  }
};

class CudaRows : public Solver {
 public:
  CudaRows(const Rules& rules, std::uint32_t boids, const Plan& plan, cudaStream_t stream)
      : rules_(rules), boids_(boids), plan_(plan), stream_(stream) {
    check_cuda(cudaMemsetAsync(counts_.data(), 0, counts_.bytes(), stream), "clearing the cells");
    check_cuda(cudaMemsetAsync(totals_.data(), 0, totals_.bytes(), stream), "clearing the totals");
  }

  void advance(const Flight& flight, const BeginPhase& /*begin_phase*/) override {
    constexpr int steps_per_graph = 32;
    if (boids_ == 0) return;
    for (int left = flight.steps; left > 0; left -= steps_per_graph) {
      const int steps = std::min(left, steps_per_graph);
      const bool takes_off = left == flight.steps;
      const bool lands = left == steps;
      graphs_.launch({flight.from.positions, flight.from.velocities, flight.to.positions,
                      flight.to.velocities, flight.counts, steps, takes_off, lands},
                     stream_, [&](cudaStream_t stream) {
                       for (int step = 0; step < steps; ++step) {
                         launch_step(flight, takes_off && step == 0, lands && step == steps - 1,
                                     stream);
                       }
                     });
    }
  }

  std::optional<double> binning_s() const override {
    Totals totals{};
    check_cuda(cudaMemcpy(&totals, totals_.data(), sizeof totals, cudaMemcpyDefault),
               "reading the clock");
    return static_cast<double>(totals.binning_ns) * 1e-9;
  }

 private:
  void launch_step(const Flight& flight, bool first, bool last, cudaStream_t stream) const {
    const Bins bins{plan_.grid,        CoarseCode(rules_), boids_,
                    plan_.group_size,  counts_.data(),     starts_.data(),
                    moved_ids_.data(), positions_.data(),  velocities_.data(),
                    codes_.data(),     groups_.data(),     totals_.data()};
    const ConstFlock from = first ? flight.from : flight.to;
    const Launches for_each_boid{boids_, 256, stream, plan_.can_overlap};
    if (first) for_each_boid(count_boids, bins, from.positions);
    Launches{std::size_t{plan_.grid.rows()} * warp_size, rows_per_block * warp_size, stream,
             plan_.can_overlap}(scan_rows, bins, first);
    for_each_boid(
        scatter_boids, bins,
        Unsorted{&from.positions->x, &from.velocities->x, first ? 3U : 1U, first ? 1U : boids_});
    // Launched early, its blocks would crowd the multiprocessors that happen to be free.
    const Launches for_rules = plan_.group_size == 0
                                   ? Launches{boids_, single_block_size, stream, false}
                                   : Launches{groups_.size() * warp_size,
                                              warps_per_group_block * warp_size, stream, false};
    for_rules(plan_.step, rules_, bins, Destination{flight.to, flight.counts, last});
  }

  Rules rules_;
  std::uint32_t boids_;
  Plan plan_;
  cudaStream_t stream_;
  DeviceBuffer<std::uint32_t> counts_{plan_.grid.size()};
  DeviceBuffer<std::uint32_t> starts_{plan_.grid.size()};
  DeviceBuffer<std::uint32_t> moved_ids_{boids_};
  DeviceBuffer<float4> positions_{boids_ + padding_slots};
  DeviceBuffer<float4> velocities_{boids_ + padding_slots};
  DeviceBuffer<std::uint32_t> codes_{plan_.group_size == 0 ? boids_ + padding_slots : 0};
  DeviceBuffer<SlotRange> groups_{
      plan_.group_size == 0 ? 0 : boids_ / plan_.group_size + plan_.grid.rows()};
  DeviceBuffer<Totals> totals_{1};
  Graphs<std::tuple<const Vec3*, const Vec3*, Vec3*, Vec3*, Counts*, int, bool, bool>> graphs_;
};

}  // namespace

std::unique_ptr<Solver> make_cuda_rows(const Rules& rules, std::uint32_t boids,
                                       cudaStream_t stream) {
  return std::make_unique<CudaRows>(rules, boids, plan_for(rules, boids), stream);
}

}  // namespace boids
