// Fields for cases without a data file.
#pragma once

#include "geometry/grid.hpp"

namespace xgrid {

// Fills rows of `values` with the wave 2 + cos^2(lat) cos(2 lon - phase), which moves from one row
// to the next. In every fourth row, about a quarter of the cells are missing.
void fill_test_fields(const Grid& grid, double phase, std::span<double> values, int threads);

// The root mean square, by area, of how far a remapped first row is from the wave at the centres.
double test_field_error(const Grid& grid, double phase, std::span<const double> areas,
                        std::span<const double> results, int threads);

}  // namespace xgrid
