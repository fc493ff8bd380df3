#pragma once

#include "files/netcdf_writer.hpp"
#include "geometry/grid.hpp"

namespace xgrid {

// Two variables with a place, or a row of places, for each cell of a grid from `first` on.
struct CellPoints {
  Variable lon;
  Variable lat;

  void write_centres(NetcdfWriter& file, const Grid& grid, CellIndex first) const;
  // Counter-clockwise, along the last dimension.
  void write_corners(NetcdfWriter& file, const Grid& grid, CellIndex first) const;
};

}  // namespace xgrid
