#pragma once

#include "files/find_grid.hpp"
#include "geometry/grid.hpp"

namespace xgrid {

// Refuses fields whose own longitudes and latitudes are not those of a grid from another file.
class SameGridCheck {
 public:
  SameGridCheck(const NetcdfFile& data, const Grid& grid) : data_(data), grid_(grid) {}

  void require(const Variable& field, std::span<const Dimension> horizontal);

 private:
  void compare_axis(const Dimension& dimension, std::span<const double> ours) const;
  void compare_centres(const GridVariables& theirs) const;

  const NetcdfFile& data_;
  const Grid& grid_;
  std::set<std::string> compared_;  // Dimensions, and the coordinates that their fields name.
};

}  // namespace xgrid
