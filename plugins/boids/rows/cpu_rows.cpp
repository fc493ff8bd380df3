#include "rows/simd_group.hpp"
#include "solvers.hpp"

#include <assay/support/host_buffer.hpp>
#include <assay/support/simd.hpp>

#include <atomic>
#include <numeric>
#include <utility>

namespace boids {
namespace {

using assay::HostBuffer;

class CpuRows : public Solver {
 public:
  CpuRows(const Rules& rules, std::uint32_t boids, int threads)
      : rules_(rules),
        boids_(boids),
        threads_(std::clamp(static_cast<int>(boids / boids_worth_a_thread), 1, threads)),
        grid_(grid_for_simd(rules, boids)) {}

  void advance(const Flight& flight, const BeginPhase& begin_phase) override {
    for (int left = flight.steps; left > 0; --left) {
      begin_phase("binning");
      if (left == flight.steps) {
        in_parallel(boids_, [&](std::uint32_t id) { moved_.data()[id] = {flight.from[id], id}; });
      }
      sort();
      begin_phase("rules");
      const Flight* landing = left == 1 ? &flight : nullptr;
#pragma omp parallel for num_threads(threads_) schedule(dynamic, grid_.rows() / 32 / threads_ + 1)
      for (std::uint32_t row = 0; row < grid_.rows(); ++row) {
        assay::with_simd([&] { step_row(row, landing); });
      }
    }
  }

 private:
  static constexpr std::uint32_t boids_worth_a_thread = 1000;

  struct Place {
    std::uint32_t cell, rank;
  };

  template <class Body>
  void in_parallel(std::uint32_t count, Body body) const {
#pragma omp parallel for num_threads(threads_)
    for (std::uint32_t index = 0; index < count; ++index) body(index);
  }

  std::span<std::uint32_t> row_of(const HostBuffer<std::uint32_t>& cells, std::size_t row) const {
    return cells.span().subspan(row * grid_.stride, grid_.stride);
  }

  // A counting sort of moved_ into sorted_, which leaves the counts at zero.
  void sort() {
    in_parallel(boids_, [&](std::uint32_t index) {
      const std::uint32_t cell = grid_.cell_of(moved_.data()[index].boid.position);
      std::uint32_t& count = counts_.data()[cell];
      places_.data()[index] = {
          cell,
          threads_ == 1 ? count++ : std::atomic_ref(count).fetch_add(1, std::memory_order_relaxed)};
    });
    const auto row_starts = row_starts_.span();
    in_parallel(grid_.rows(), [&](std::uint32_t row) {
      const auto counts = row_of(counts_, row);
      row_starts[row] = std::reduce(counts.begin(), counts.end());
    });
    std::uint32_t total = 0;
    for (std::uint32_t& start : row_starts) total += std::exchange(start, total);
    in_parallel(grid_.rows(), [&](std::uint32_t row) {
      const auto counts = row_of(counts_, row);
      std::exclusive_scan(counts.begin(), counts.end(), row_of(starts_, row).begin(),
                          row_starts[row]);
      std::fill(counts.begin(), counts.end(), 0);
    });
    in_parallel(boids_, [&](std::uint32_t index) {
      const Place place = places_.data()[index];
      sorted_.data()[starts_.data()[place.cell] + place.rank] = moved_.data()[index];
    });
  }

  void search(SimdGroup& group) const {
    const Box box = group.box();
    const auto row_at = [&](float coordinate) { return grid_.across.cell(coordinate); };
    for (int z = row_at(box.low.z - grid_.reach); z <= row_at(box.high.z + grid_.reach); ++z) {
      for (int y = row_at(box.low.y - grid_.reach); y <= row_at(box.high.y + grid_.reach); ++y) {
        const SlotRange near = grid_.within_reach(starts_.data(), box, y, z);
        group.meet(sorted_.span().subspan(near.begin, near.end - near.begin));
      }
    }
    group.finish();
  }

  // The boids stay in their slots until the last step, which has a `landing`.
  void step_row(std::uint32_t row, const Flight* landing) const {
    const auto starts = row_of(starts_, row);
    for (std::uint32_t first = starts.front(); first < starts.back(); first += SimdGroup::lanes) {
      const auto members = sorted_.span().subspan(
          first, std::min<std::uint32_t>(SimdGroup::lanes, starts.back() - first));
      SimdGroup group(rules_, members);
      search(group);
      for (int lane = 0; lane < std::ssize(members); ++lane) {
        const auto& [boid, id] = members[lane];
        if (landing == nullptr) {
          moved_.data()[first + lane] = {group.next(lane, boid), id};
          continue;
        }
        landing->to.store(id, group.next(lane, boid));
        if (landing->counts != nullptr) landing->counts[id] = group.counts(lane);
      }
    }
  }

  Rules rules_;
  std::uint32_t boids_;
  int threads_;
  RowGrid grid_;
  HostBuffer<Member> moved_{boids_};
  HostBuffer<Member> sorted_{boids_};
  HostBuffer<Place> places_{boids_};
  HostBuffer<std::uint32_t> counts_{grid_.size()};
  HostBuffer<std::uint32_t> starts_{grid_.size()};
  HostBuffer<std::uint32_t> row_starts_{grid_.rows()};
};

}  // namespace

std::unique_ptr<Solver> make_cpu_rows(const Rules& rules, std::uint32_t boids, int threads) {
  return std::make_unique<CpuRows>(rules, boids, threads);
}

}  // namespace boids
