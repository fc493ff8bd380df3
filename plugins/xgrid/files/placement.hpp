// Which dimensions of a variable are a tile's.
#pragma once

#include "files/netcdf.hpp"
#include "geometry/grid.hpp"

namespace xgrid {

struct Placement {
  Indices horizontal;  // Among the variable's dimensions: the rows and columns, or the cells.
  Indices others;      // The rest, in their order.
};

// Nothing if the variable is not on the tile. On a mosaic, they must be its last two dimensions.
std::optional<Placement> find_placement(const NetcdfFile& file, const Variable& variable,
                                        const Grid& grid, const Tile& tile);
// Or an assay::Error that says why it is not.
Placement require_placement(const NetcdfFile& file, const Variable& variable, const Grid& grid,
                            const Tile& tile);

// Whether it lies along a horizontal axis, unlike hybrid coefficients or the bounds of times.
bool is_on_cells(const NetcdfFile& file, const Variable& variable, const Grid& grid);

}  // namespace xgrid
