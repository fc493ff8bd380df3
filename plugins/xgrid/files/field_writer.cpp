#include "files/field_writer.hpp"

namespace xgrid {

FieldWriter::FieldWriter(const OutputRequest& request, const FieldReader& reader,
                         const Scene& scene, FileBatch& files)
    : input_(reader.file()),
      fields_(reader.fields()),
      marker_uses_(fields_.size()),
      unusable_(scene.unusable_targets()) {
  const Grid& target = scene.target;
  const std::vector<Path> paths = tile_paths(request.file, target);
  for (const Path& path : paths) files.claim(path);
  for (const Tile& tile : target.tiles()) {
    TileFile made{tile, files.create(paths[tiles_.size()], request.storage), {}};
    made.variables = lay_out(made.file, request, reader, target, tile);
    tiles_.push_back(std::move(made));
  }
}

void FieldWriter::write(const Slice& slice, std::span<double> results) {
  for (const CellIndex cell : unusable_) results[cell] = missing;
  const std::size_t number = slice.field - fields_.data();
  const Packing& packing = slice.field->data.packing();
  if (packing.lacks_spare_number()) {
    MarkerUse& use = marker_uses_[number];
    for (const double result : results) {
      use.for_gaps |= std::isnan(result);
      use.for_values |= packing.is_stored_as_marker(result);
    }
    if (use.for_gaps && use.for_values) {
      slice.field->data.file().fail(
          slice.field->data.variable().name,
          " has no number to spare for the target's empty cells; give it a _FillValue");
    }
  }
  Indices start = slice.field->position(slice.number);
  for (auto& [tile, file, variables] : tiles_) {
    start.resize(variables.fields[number].dimensions.size());
    packing.write(file, variables.fields[number], start,
                  slice_shape(variables.fields[number], *slice.field),
                  results.subspan(tile.first_cell, tile.cells()));
  }
}

void FieldWriter::close() {
  for (TileFile& tile : tiles_) {
    // Written first, the times would give a classic file its whole length, and netCDF would then
    // read all that emptiness before it wrote there.
    for (const auto& [theirs, start, count, ours] : tile.variables.carried)
      tile.file.copy_values(input_, theirs, start, count, ours);
    for (std::size_t number = 0; number < fields_.size(); ++number) {
      if (fields_[number].data.packing().lacks_spare_number() && !marker_uses_[number].for_gaps)
        tile.file.remove_attribute(tile.variables.fields[number], "missing_value");
    }
    tile.file.close();
  }
}

}  // namespace xgrid
