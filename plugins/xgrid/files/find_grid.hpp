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

// The grid of the first of these fields that has one, or else that of most variables. Throws
// assay::Error if there is none.
GridVariables find_grid(const NetcdfFile& file, const std::vector<std::string>& fields);

// Whether it has those dimensions, and its `coordinates` name no other longitude along them.
bool lies_on(const NetcdfFile& file, const Variable& field, const GridVariables& grid);

}  // namespace xgrid
