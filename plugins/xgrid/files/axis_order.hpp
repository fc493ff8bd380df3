#pragma once

#include "files/placement.hpp"

namespace xgrid {

// Where the columns and rows of a field go in a lat-lon tile, by the field's own coordinates.
class AxisOrder {
 public:
  // Throws if they name other cells than the tile has.
  AxisOrder(const NetcdfFile& file, const Variable& field, const Placement& placement,
            const Grid& grid, const Tile& tile);

  // From the file's order to the tile's.
  void apply(std::span<double> cells) const;

 private:
  Indices columns_;
  Indices rows_;
};

}  // namespace xgrid
