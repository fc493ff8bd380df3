// The maps that every solver must get right, on the CPU or the GPU.
#pragma once

#include "map.hpp"
#include "sites/generate.hpp"
#include "support/catch.hpp"

#include <functional>
#include <string>
#include <vector>

namespace voronoi {

using Points = std::vector<Point>;
using Labels = std::vector<Label>;
using Solver = std::function<Labels(Size, const Points&)>;

struct Problem {
  std::string name;
  Size size;
  Points sites;
};

Points generated(const std::string& distribution, Size size, std::size_t count);

// By the definition, and with nothing from the plugin.
Labels reference_labels(Size size, const Points& sites);

const std::vector<Problem>& awkward_problems();
void check_solver(const Solver& solve);

// Too large for the reference, and so proved by the plugin's own check.
void check_solver_on_crowds(const Solver& solve);

}  // namespace voronoi
