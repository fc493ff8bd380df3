#pragma once

#include "geometry/grid.hpp"

#include <optional>

namespace xgrid {

// The Schmidt transform: tile 6 is moved to `focus` and made `factor` times finer.
struct Stretch {
  double factor;
  LonLat focus;
};

// The gnomonic cubed sphere of make_hgrid, whose points are evenly spaced along the cube's edges.
// Unless it is stretched, it is turned west by `shift` degrees.
Grid cubed_sphere(int n, double shift = 10, const std::optional<Stretch>& stretch = {});

}  // namespace xgrid
