#pragma once

#include "proof/overlap_check.hpp"

namespace xgrid {

// Works out afresh the overlaps of the few source cells round the poles, where fregrid's are wrong
// if a pole is inside a cell. Returns how many cells that was; 0 if they would not be few.
std::size_t repair_poles(const Scene& scene, OverlapList& list);

}  // namespace xgrid
