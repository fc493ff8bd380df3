#include "rows/host_bins.hpp"

#include <atomic>
#include <numeric>
#include <utility>

namespace boids {
namespace {

// A group has the fewest others within reach if its box is about a cube. It is, if a boid shares
// its cell with about one other.
constexpr double cells_per_width = SimdGroup::lanes;
constexpr double least_crowding = 0.6;
constexpr double most_crowding = 3;

Spacing spacing_of(double row_width) {
  return {row_width, row_width / cells_per_width};
}

double widest_rows(const Rules& rules, std::uint32_t boids) {
  const double rows = std::max(1.0, std::floor(std::cbrt(boids / cells_per_width)));
  return std::max(2.0002 * rules.scene_scale / rows, least_width(rules, 2));
}

}  // namespace

HostBins::HostBins(const Rules& rules, std::uint32_t boids, int threads)
    : rules_(rules),
      threads_(threads),
      wrapping_(wrapping_lattice(2.0 * boids, cells_per_width)),
      narrowest_(least_width(rules, 2)),
      widest_(widest_rows(rules, boids)),
      sorted_(boids),
      places_(boids),
      counts_(RowGrid(rules, spacing_of(widest_), wrapping_).size()),
      starts_(counts_.size()),
      line_starts_(counts_.size() / 4) {}

RowGrid HostBins::grid_of(double row_width) const {
  const Spacing spacing = spacing_of(row_width);
  if (RowGrid::cube_cells(rules_, spacing) <= wrapping_.mask) return {rules_, spacing};
  return {rules_, spacing, wrapping_};
}

// Returns with how many others a boid shares its cell, on average.
double HostBins::count(std::span<const Member> members) {
  std::uint64_t pairs = 0;
#pragma omp parallel for num_threads(threads_) reduction(+ : pairs)
  for (std::size_t index = 0; index < members.size(); ++index) {
    const std::uint32_t cell = grid_.cell_of(members[index].boid.position);
    std::uint32_t& count = counts_.data()[cell];
    const std::uint32_t rank =
        threads_ == 1 ? count++ : std::atomic_ref(count).fetch_add(1, std::memory_order_relaxed);
    places_.data()[index] = {cell, rank};
    pairs += rank;
  }
  return 2 * static_cast<double>(pairs) / std::max<double>(1, static_cast<double>(members.size()));
}

void HostBins::scan() {
  const auto line_of = [&](const assay::HostBuffer<std::uint32_t>& cells, std::size_t line) {
    return cells.span().subspan(line * grid_.stride, grid_.stride);
  };
  const auto line_starts = line_starts_.span().first(grid_.lines);
#pragma omp parallel for num_threads(threads_)
  for (std::uint32_t line = 0; line < grid_.lines; ++line) {
    const auto counts = line_of(counts_, line);
    line_starts[line] = std::reduce(counts.begin(), counts.end());
  }
  std::uint32_t total = 0;
  for (std::uint32_t& start : line_starts) total += std::exchange(start, total);
#pragma omp parallel for num_threads(threads_)
  for (std::uint32_t line = 0; line < grid_.lines; ++line) {
    const auto counts = line_of(counts_, line);
    std::exclusive_scan(counts.begin(), counts.end(), line_of(starts_, line).begin(),
                        line_starts[line]);
    std::ranges::fill(counts, 0);
  }
}

void HostBins::sort(std::span<const Member> members, bool is_first) {
  double width = is_first ? widest_ : next_width_;
  grid_ = grid_of(width);
  double crowding = count(members);
  while (crowding > most_crowding && width > narrowest_) {
    std::fill_n(counts_.data(), grid_.size(), 0);
    width = std::max(width / std::cbrt(crowding), narrowest_);
    grid_ = grid_of(width);
    crowding = count(members);
  }
  next_width_ = crowding < least_crowding ? std::min(width * std::cbrt(2), widest_) : width;
  scan();
#pragma omp parallel for num_threads(threads_)
  for (std::size_t index = 0; index < members.size(); ++index) {
    const Place place = places_.data()[index];
    sorted_.data()[starts_.data()[place.cell] + place.rank] = members[index];
  }
}

}  // namespace boids
