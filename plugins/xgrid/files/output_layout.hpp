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

// A block of an input's variable that goes into the output as it is.
struct Carried {
  Variable theirs;
  Indices start;
  Indices count;
  Variable ours;
};

struct OutputVariables {
  std::vector<Variable> fields;
  std::vector<Carried> carried;
};

// Defines one tile's file, and writes its grid.
OutputVariables lay_out(NetcdfWriter& file, const OutputRequest& request, const FieldReader& reader,
                        const Grid& target, const Tile& tile);

}  // namespace xgrid
