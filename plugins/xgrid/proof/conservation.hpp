// What check_conserve reports and requires.
#pragma once

#include "proof/slice_check.hpp"

#include <ostream>

namespace xgrid {

// The largest share of a target cell's area by which its overlaps miss it.
double worst_closure(const Scene& scene, const Cover& cover);

// Describes each target tile's closure.
void report_closure(const Scene& scene, const Cover& cover, std::ostream& out);

void report_integrals(const std::string& slice, const Integrals& integrals, std::ostream& out);

// Throws assay::Wrong if both grids cover the sphere and a cell of either is not closed.
void require_closure(const Scene& scene, const Cover& cover);

}  // namespace xgrid
