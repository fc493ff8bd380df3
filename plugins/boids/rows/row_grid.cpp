#include "rows/row_grid.hpp"

namespace boids {
namespace {

constexpr std::uint32_t wrapped_stride = 256;
static_assert(wrapped_stride > most_cells_in_range);

// Places along one side of the cube, with a border for the reach at each end.
struct Side {
  Side(const Rules& rules, double length)
      : border(std::ceil(least_width(rules, 1) / length - 1e-6)),
        places(std::floor(2.0 * rules.scene_scale / length * (1 + 0x1p-20)) + 1 + 2 * border) {}

  double border;
  double places;
};

// With a cell more at each end for rounding, and one that ends the row.
double stride_of(const Side& along) {
  return std::ceil((along.places + 3) / 4) * 4;
}

// About so many cells in the cube, but no more than 16 within the reach.
Spacing spacing_for(const Rules& rules, double row_width, double cells) {
  const double side = 2.0 * rules.scene_scale;
  const double rows = std::pow(std::ceil(side / row_width), 2);
  return {row_width, std::max(side * rows / std::max(cells, 1.0), reach_of(rules) / 16.0)};
}

}  // namespace

RowGrid::RowGrid(const Rules& rules, Spacing spacing, Lattice wrapping)
    : reach(reach_of(rules)),
      slack(slack_of(rules)),
      origin(-rules.scene_scale),
      row_width(static_cast<float>(spacing.row_width)),
      rows_per_length(1 / row_width),
      cells_per_length(static_cast<float>(1 / spacing.cell_length)),
      lattice(wrapping),
      stride(wrapped_stride),
      lines(wrapping.mask / wrapped_stride + 2) {}

RowGrid::RowGrid(const Rules& rules, Spacing spacing) : RowGrid(rules, spacing, {}) {
  const Side along(rules, spacing.cell_length);
  const Side across(rules, spacing.row_width);
  const auto rows = static_cast<std::uint32_t>(across.places);
  const auto border = static_cast<int>(across.border);
  stride = static_cast<std::uint32_t>(stride_of(along));
  lines = rows * rows;
  lattice = {stride, stride * rows};
  lattice.base = lattice.cell(static_cast<int>(along.border) + 1, border, border);
}

double RowGrid::cube_cells(const Rules& rules, Spacing spacing) {
  return stride_of(Side(rules, spacing.cell_length)) *
         std::pow(Side(rules, spacing.row_width).places, 2);
}

RowGrid grid_for_single_boids(const Rules& rules, std::uint32_t boids) {
  // Cells stay this short however empty the scene is, since the flock may be in one part of it.
  constexpr double cells_per_width = 1.5;
  const double width = least_width(rules, 1);
  Spacing spacing = spacing_for(rules, width, boids);
  spacing.cell_length = std::min(spacing.cell_length, width / cells_per_width);
  const double cells = std::max(1.5 * boids, 0x1p17);
  if (RowGrid::cube_cells(rules, spacing) <= cells) return {rules, spacing};
  return {rules, {width, width / cells_per_width}, wrapping_lattice(cells, cells_per_width)};
}

// Rows just wider than the radius, or than half of it, are better than any others.
RowGrid grid_for_warps(const Rules& rules, std::uint32_t boids) {
  const double wide_rows = std::max(1.0, 2 * rules.scene_scale / least_width(rules, 1));
  const double width = least_width(rules, std::cbrt(boids / 32.0) > 1.45 * wide_rows ? 2 : 1);
  return {rules, spacing_for(rules, width, boids / 2.0)};
}

}  // namespace boids
