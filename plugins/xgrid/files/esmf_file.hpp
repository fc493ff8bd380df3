// First-order weights in the layout of ESMF_RegridWeightGen, which xESMF and NCO read.
#pragma once

#include "files/netcdf_writer.hpp"
#include "proof/overlap_check.hpp"

namespace xgrid {

void write_esmf_file(NetcdfWriter file, const Scene& scene, const Overlaps& overlaps,
                     const std::string& history);

}  // namespace xgrid
