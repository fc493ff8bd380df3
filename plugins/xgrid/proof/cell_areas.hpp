#pragma once

#include "geometry/edges.hpp"
#include "geometry/grid.hpp"

namespace xgrid {

// Millions of areas must add up to twelve digits.
class KahanSum {
 public:
  void add(double value) {
    const double corrected = value - lost_;
    const double sum = sum_ + corrected;
    lost_ = (sum - sum_) - corrected;
    sum_ = sum;
  }
  double value() const { return sum_; }

 private:
  double sum_ = 0;
  double lost_ = 0;
};

inline constexpr double earth_area_m2 = sphere_area * m2_per_steradian;

// In m^2, from each cell's own outline.
struct CellAreas {
  std::vector<double> of_cell;
  double total;

  CellAreas(const Grid& grid, Edges edges, int threads);

  // Whether the cells tile the sphere to rounding, so that any other cell must be covered exactly.
  bool tiles_sphere() const { return std::fabs(total / earth_area_m2 - 1) < 1e-12; }
  // Whether they do so as well as coordinates that have been through single precision can.
  bool covers_sphere() const { return std::fabs(total / earth_area_m2 - 1) < 1e-7; }
};

}  // namespace xgrid
