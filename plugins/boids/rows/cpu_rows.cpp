#include "rows/host_bins.hpp"
#include "solvers.hpp"

#include <assay/support/simd.hpp>

#include <array>
#include <bitset>

namespace boids {
namespace {

class CpuRows : public Solver {
 public:
  CpuRows(const Rules& rules, std::uint32_t boids, int threads)
      : rules_(rules),
        boids_(boids),
        threads_(std::clamp(static_cast<int>(boids / boids_worth_a_thread), 1, threads)) {}

  void advance(const Flight& flight, const BeginPhase& begin_phase) override {
    for (int left = flight.steps; left > 0; --left) {
      begin_phase("binning");
      if (left == flight.steps) {
#pragma omp parallel for num_threads(threads_)
        for (std::uint32_t id = 0; id < boids_; ++id) moved_.data()[id] = {flight.from[id], id};
      }
      bins_.sort(moved_.span(), left == flight.steps);
      begin_phase("rules");
      const Flight* landing = left == 1 ? &flight : nullptr;
#pragma omp parallel for num_threads(threads_) schedule(dynamic, boids_ / piece / 32 / threads_ + 1)
      for (std::uint32_t first = 0; first < boids_; first += piece) {
        assay::with_simd([&] { step_piece(first, landing); });
      }
    }
  }

 private:
  static constexpr std::uint32_t boids_worth_a_thread = 1000;
  static constexpr std::uint32_t piece = 256;  // Slots.

  struct Group {
    std::array<Member, SimdGroup::lanes> members;
    std::array<std::uint32_t, SimdGroup::lanes> slots;
    int size = 0;
  };

  // Where the lattice wraps, boids from other parts of the scene lie between a group's.
  void step_piece(std::uint32_t first, const Flight* landing) const {
    constexpr std::uint32_t look_ahead = 4 * SimdGroup::lanes;
    const auto sorted = bins_.sorted().subspan(first, std::min(piece, boids_ - first));
    const RowGrid& grid = bins_.grid();
    std::bitset<piece> taken;
    for (std::uint32_t leader = 0; leader < sorted.size(); ++leader) {
      if (taken[leader]) continue;
      Group group;
      const auto end = std::min<std::size_t>(leader + look_ahead, sorted.size());
      for (std::uint32_t next = leader; next < end && group.size < SimdGroup::lanes; ++next) {
        if (taken[next]) continue;
        if (!grid.are_mates(sorted[leader].boid.position, sorted[next].boid.position)) {
          if (grid.lattice.wraps()) continue;
          break;
        }
        taken[next] = true;
        group.members[group.size] = sorted[next];
        group.slots[group.size++] = first + next;
      }
      step_group(group, landing);
    }
  }

  void search(SimdGroup& sums) const {
    const RowGrid& grid = bins_.grid();
    const Box box = sums.box();
    const auto meet = [&](std::span<const Member> others) { sums.meet(others); };
    const int first_y = grid.row_of(box.low.y - grid.reach);
    const int last_y = grid.row_of(box.high.y + grid.reach);
    const int last_z = grid.row_of(box.high.z + grid.reach);
    for (int z = grid.row_of(box.low.z - grid.reach); z <= last_z; ++z) {
      for (int y = first_y; y <= last_y; ++y) bins_.each_part(grid.within_reach(box, y, z), meet);
    }
    sums.finish();
  }

  // The boids stay in their slots until the last step, which has a `landing`.
  void step_group(const Group& group, const Flight* landing) const {
    SimdGroup sums(rules_, std::span(group.members).first(group.size));
    search(sums);
    for (int lane = 0; lane < group.size; ++lane) {
      const auto& [boid, id] = group.members[lane];
      if (landing == nullptr) {
        moved_.data()[group.slots[lane]] = {sums.next(lane, boid), id};
        continue;
      }
      landing->to.store(id, sums.next(lane, boid));
      if (landing->counts != nullptr) landing->counts[id] = sums.counts(lane);
    }
  }

  Rules rules_;
  std::uint32_t boids_;
  int threads_;
  HostBins bins_{rules_, boids_, threads_};
  assay::HostBuffer<Member> moved_{boids_};
};

}  // namespace

std::unique_ptr<Solver> make_cpu_rows(const Rules& rules, std::uint32_t boids, int threads) {
  return std::make_unique<CpuRows>(rules, boids, threads);
}

}  // namespace boids
