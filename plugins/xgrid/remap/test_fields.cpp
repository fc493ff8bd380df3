#include "remap/test_fields.hpp"

#include "remap/slices.hpp"

namespace xgrid {
namespace {

double wave(LonLat point, double phase) {
  const double cos_lat = sin_cos(point.lat).cos;
  return 2 + cos_lat * cos_lat * sin_cos(2 * point.lon - phase).cos;
}

}  // namespace

void fill_test_fields(const Grid& grid, double phase, std::span<double> values, int threads) {
  const std::size_t cells = grid.cells();
#pragma omp parallel for num_threads(threads)
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const LonLat centre = grid.centre(cell);
    for (std::size_t row = 0; row < values.size() / cells; ++row) {
      const double value = wave(centre, phase + 25.0 * static_cast<double>(row));
      values[row * cells + cell] = row % 4 == 3 && value > 2.4 ? missing : value;
    }
  }
}

double test_field_error(const Grid& grid, double phase, std::span<const double> areas,
                        std::span<const double> results, int threads) {
  double squares = 0;
  double area = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : squares, area)
  for (CellIndex cell = 0; cell < grid.cells(); ++cell) {
    if (std::isnan(results[cell])) continue;
    const double error = results[cell] - wave(grid.centre(cell), phase);
    squares += areas[cell] * error * error;
    area += areas[cell];
  }
  return std::sqrt(squares / area);
}

}  // namespace xgrid
