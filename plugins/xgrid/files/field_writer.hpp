// The remapped fields, in a file for each target tile, with the input's types and attributes.
#pragma once

#include "files/output_layout.hpp"

namespace xgrid {

class FieldWriter {
 public:
  FieldWriter(const OutputRequest& request, const FieldReader& reader, const Scene& scene,
              FileBatch& files);

  // The results in cells that are masked or twisted become missing.
  void write(const Slice& slice, std::span<double> results);
  void close();

 private:
  struct TileFile {
    Tile tile;
    NetcdfWriter file;
    OutputVariables variables;
  };
  // What the marker has been written for, in a field that has no number to spare for it.
  struct MarkerUse {
    bool for_gaps = false;
    bool for_values = false;
  };

  const NetcdfFile& input_;
  std::span<const Field> fields_;
  std::vector<MarkerUse> marker_uses_;
  std::vector<CellIndex> unusable_;
  std::vector<TileFile> tiles_;
};

}  // namespace xgrid
