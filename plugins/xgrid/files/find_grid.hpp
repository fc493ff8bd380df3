// Finding the variables that describe a grid, in a CF, SCRIP, UGRID or MPAS file.
#pragma once

#include "files/coordinates.hpp"

namespace xgrid {

struct GridVariables {
  enum class Form : std::uint8_t {
    axes,     // A longitude along one dimension, and a latitude along another.
    rotated,  // The same, about another pole.
    points,   // Both along the same one or two dimensions.
    mesh      // Each cell lists its nodes.
  };

  Form form;
  std::vector<Dimension> dimensions;  // Of the rows and columns, or of the cells.
  Angles lon;                         // The centres, which a mesh may lack.
  Angles lat;
  Angles lon_bounds;  // If there are any. For a mesh, its nodes.
  Angles lat_bounds;
  Variable connectivity;  // Of a mesh.
};

std::vector<GridVariables> all_grids(const NetcdfFile& file);

// The file's grid for the first of these fields of `data` that it has one for, or else for most
// of its variables. `data` may be the file itself. Throws assay::Error if there is no grid.
GridVariables find_grid(const NetcdfFile& file, const NetcdfFile& data,
                        const std::vector<std::string>& fields);

// Whether it has dimensions of those names and lengths, and its `coordinates` name no others.
bool lies_on(const NetcdfFile& data, const Variable& field, const GridVariables& grid);

}  // namespace xgrid
