// Grids from CF, SCRIP, UGRID and MPAS files.
#pragma once

#include "files/netcdf.hpp"
#include "geometry/grid.hpp"

namespace xgrid {

enum class GridUse : std::uint8_t {
  own_data,  // The source, from the file that has the fields.
  source,
  target
};

// A file may describe several. `fields` choose among them, as in find_grid.
Grid read_grid(const NetcdfFile& file, GridUse use, const std::vector<std::string>& fields = {});

}  // namespace xgrid
