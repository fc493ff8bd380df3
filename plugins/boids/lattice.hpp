// Numbering the cells of space. Cells that are neighbours along x get consecutive numbers.
#pragma once

#include <assay/support/host_device.hpp>

#include <cstdint>

namespace boids {

// Of a search in one row, and how far apart the rows of one search can be.
constexpr std::uint32_t most_cells_in_range = 96;
constexpr int most_rows_apart = 4;

struct Lattice {
  std::uint32_t y_step;
  std::uint32_t z_step;
  std::uint32_t base = 0;
  std::uint32_t mask = ~0U;

  ASSAY_HOST_DEVICE std::uint32_t cell(int x, int y, int z) const {
    return (base + x + y * y_step + z * z_step) & mask;
  }
  ASSAY_HOST_DEVICE bool wraps() const { return mask != ~0U; }
};

// Wraps all of space onto a table of at least `cells`, a power of two, so that its size follows the
// flock and not the scene. Cells that share a number are far apart, in volumes and in sheets alike,
// and no search meets a number twice. A row is as wide as `cells_per_width` cells are long.
Lattice wrapping_lattice(double cells, double cells_per_width);

}  // namespace boids
