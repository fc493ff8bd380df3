#include "lattice.hpp"

#include <assay/support/random.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace boids {
namespace {

// From zero, either way round the table.
double distance(const Lattice& lattice, std::uint32_t number) {
  return std::min(number & lattice.mask, -number & lattice.mask);
}

// Calls visit(y, z) for the rows within `most` of row (0, 0), and of each opposite pair only one.
template <class Visit>
void each_row(int most, Visit visit) {
  for (int z = 0; z <= most; ++z) {
    for (int y = z == 0 ? 1 : -most; y <= most; ++y) visit(y, z);
  }
}

bool keeps_ranges_apart(const Lattice& lattice) {
  bool apart = true;
  each_row(most_rows_apart, [&](int y, int z) {
    apart &= distance(lattice, lattice.cell(0, y, z)) >= most_cells_in_range;
  });
  return apart;
}

// By Newton's method, modulo 2^32.
std::uint32_t inverse_of_odd(std::uint32_t number) {
  std::uint32_t inverse = number;
  for (int round = 0; round < 4; ++round) inverse *= 2 - number * inverse;
  return inverse;
}

// The side of the largest square that has no number twice, over that of one with all the numbers.
// Numbers go up by `step` from row to row.
double clear_square(const Lattice& lattice, std::uint32_t step, double cells_per_width) {
  const double whole = std::sqrt((lattice.mask + 1.0) / cells_per_width);
  double side = whole;
  for (std::uint32_t row = 1; row < side; ++row)
    side = std::min(side, std::max<double>(row, distance(lattice, row * step) / cells_per_width));
  return side / whole;
}

// Likewise for a cube, up to `enough`.
double clear_cube(const Lattice& lattice, double cells_per_width, double enough) {
  const double whole = std::cbrt((lattice.mask + 1.0) / cells_per_width);
  double side = enough * whole;
  each_row(static_cast<int>(side), [&](int y, int z) {
    const double along = distance(lattice, lattice.cell(0, y, z)) / cells_per_width;
    side = std::min(side, std::max({along, 1.0 * std::abs(y), 1.0 * z}));
  });
  return side / whole;
}

}  // namespace

Lattice wrapping_lattice(double cells, double cells_per_width) {
  const auto wanted = static_cast<std::uint32_t>(std::clamp(cells, 0x1p14, 0x1p31));
  const std::uint32_t mask = std::bit_ceil(wanted) - 1;
  assay::Random random(mask);
  Lattice best{};
  double best_score = 0;
  for (int tried = 0; tried < 256;) {
    const Lattice lattice{(random.next32() | 1) & mask, random.next32() & mask, 0, mask};
    if (!keeps_ranges_apart(lattice)) continue;
    ++tried;
    double score =
        std::min({clear_square(lattice, lattice.y_step, cells_per_width),
                  clear_square(lattice, lattice.z_step, cells_per_width),
                  clear_square(lattice, lattice.z_step * inverse_of_odd(lattice.y_step), 1)});
    if (score > best_score) score = clear_cube(lattice, cells_per_width, score);
    if (score > best_score) best = lattice, best_score = score;
  }
  return best;
}

}  // namespace boids
