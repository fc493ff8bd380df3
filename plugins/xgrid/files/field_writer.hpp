// The remapped fields, in a file for each target tile, with the input's types and attributes.
#pragma once

#include "files/field_reader.hpp"

namespace xgrid {

struct OutputRequest {
  Path file;
  bool standard_dimension = false;
  Storage storage;
};

class FieldWriter {
 public:
  FieldWriter(const OutputRequest& request, std::span<const Field> fields, const Grid& target,
              FileBatch& files);

  void write(const Slice& slice, std::span<const double> results);
  void close();

 private:
  struct TileFile {
    Tile tile;
    NetcdfWriter file;
    std::vector<Variable> variables;  // For each field.
  };

  std::span<const Field> fields_;
  std::vector<TileFile> tiles_;
};

}  // namespace xgrid
