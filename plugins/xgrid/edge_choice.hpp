// Which edges suit two grids.
#pragma once

#include "proof/overlap_check.hpp"

#include <assay/case.hpp>

#include <ostream>

namespace xgrid {

// Records the choice in the case. Throws assay::Error for edges that the grids cannot have.
Edges settle_edges(assay::Case& c, const Grid& source, const Grid& target);

// Says what was made of each grid that comes from a CF, SCRIP, UGRID or MPAS file, and of any
// twisted cells in the target.
void describe_grids(const Scene& scene, std::ostream& out);

}  // namespace xgrid
