// A flock on the CPU, sorted into rows whose width follows its density.
#pragma once

#include "rows/simd_group.hpp"

#include <assay/support/host_buffer.hpp>

namespace boids {

class HostBins {
 public:
  HostBins(const Rules& rules, std::uint32_t boids, int threads);

  // The rows for a flight's first sort start as wide as suits boids that fill the cube.
  void sort(std::span<const Member> members, bool is_first);

  const RowGrid& grid() const { return grid_; }
  std::span<const Member> sorted() const { return sorted_.span(); }

  // Calls visit(members) for the boids in the cells.
  template <class Visit>
  void each_part(Cells cells, Visit visit) const {
    const auto between = [&](std::uint32_t first, std::uint32_t end) {
      const std::uint32_t* starts = starts_.data();
      visit(std::span(sorted_.data() + starts[first], sorted_.data() + starts[end]));
    };
    const std::uint32_t last = grid_.lattice.mask;
    const std::uint32_t end = cells.first + cells.count;
    if (end <= last) return between(cells.first, end);
    between(cells.first, last + 1);
    between(0, end & last);
  }

 private:
  struct Place {
    std::uint32_t cell, rank;
  };

  RowGrid grid_of(double row_width) const;
  double count(std::span<const Member> members);
  void scan();

  Rules rules_;
  int threads_;
  Lattice wrapping_;
  double narrowest_;
  double widest_;
  double next_width_ = widest_;
  RowGrid grid_ = grid_of(widest_);
  assay::HostBuffer<Member> sorted_;
  assay::HostBuffer<Place> places_;
  assay::HostBuffer<std::uint32_t> counts_;  // Zero between sorts.
  assay::HostBuffer<std::uint32_t> starts_;
  assay::HostBuffer<std::uint32_t> line_starts_;
};

}  // namespace boids
