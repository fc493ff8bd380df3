#pragma once

#include "real/space.hpp"

#include <span>
#include <string>

namespace voronoi {

// Proves every label right, or describes a wrong one; returns "" if there is none.
//
// It uses no tree, and none of the solvers' arithmetic. The map is halved again and again. Each
// part drops the sites that one other site beats all over the box around it, and in the end each
// pixel is measured against all that are left. A site within rounding of the edge of a tie may be
// counted on either side of it.
std::string check_real_labels(const Surface& surface, std::span<const Vector> sites,
                              std::span<const Label> labels);

}  // namespace voronoi
