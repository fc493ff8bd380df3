#pragma once

#include "files/netcdf.hpp"
#include "geometry/grid.hpp"

#include <set>

namespace xgrid {

// What becomes of a file's variables if none is named. Those that describe its grid are dropped.
struct FieldChoice {
  std::vector<std::string> fields;
  std::vector<std::string> copies;
  std::vector<std::string> notices;  // Of those that are left out.

  // Throws assay::Error if there is no field.
  FieldChoice(const NetcdfFile& file, const Grid& grid);
};

// The variables that are the areas or volumes of cells, and so add up.
std::set<std::string> cell_measures(const NetcdfFile& file);

}  // namespace xgrid
