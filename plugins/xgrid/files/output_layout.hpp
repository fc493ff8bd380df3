// What an output file holds besides the remapped numbers: axes, attributes and copied variables.
#pragma once

#include "files/field_reader.hpp"

namespace xgrid {

struct OutputRequest {
  Path file;
  bool standard_dimension = false;
  bool target_grid = false;
  Storage storage;
  std::string history;  // A line to put before the input's.
};

// Of one horizontal slice of a field in the output.
Indices slice_shape(const Variable& ours, const Field& field);

// Defines one tile's file, and writes all of it but the fields. Returns a variable for each of
// those.
std::vector<Variable> lay_out(NetcdfWriter& file, const OutputRequest& request,
                              const FieldReader& reader, const Grid& target, const Tile& tile);

}  // namespace xgrid
