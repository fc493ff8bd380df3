// The maps on real points that every solver must get right, on the CPU or the GPU.
#pragma once

#include "sites/placement.hpp"
#include "solver_checks.hpp"

namespace voronoi {

using Places = std::vector<Coordinates>;
using RealSolver = std::function<Labels(const RealMap&)>;

struct RealProblem {
  std::string name;
  Placement placement;
  Size size;
  Places points;

  Placed placed() const { return place(points, placement, size); }
  // By the definition, from the points and the pixels' centres in their own units.
  Labels reference_labels() const;
};

// Evenly spread over the rectangle between two corners.
Places scattered(std::size_t count, Coordinates low, Coordinates high);

const std::vector<RealProblem>& real_problems();
void check_real_solver(const RealSolver& solve);

// Too large for the reference, and so proved by the plugin's own check.
void check_real_solver_on_crowds(const RealSolver& solve);

}  // namespace voronoi
