// Grids from CF, SCRIP, UGRID and MPAS files.
#pragma once

#include "files/netcdf.hpp"
#include "geometry/grid.hpp"

namespace xgrid {

// A file may describe several grids. The data, and the fields named, choose as in find_grid. `data`
// is the file itself if that has the fields, and null if there are none.
Grid read_source_grid(const NetcdfFile& file, const NetcdfFile* data,
                      const std::vector<std::string>& fields = {});
Grid read_target_grid(const NetcdfFile& file);

}  // namespace xgrid
