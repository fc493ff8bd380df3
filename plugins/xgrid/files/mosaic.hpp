// Mosaics and their tiles, which are stored as supergrids: at twice the model's resolution.
#pragma once

#include "files/file_batch.hpp"

namespace xgrid {

Grid read_mosaic(const Path& path, FileBatch& files);

void claim_cube_mosaic(const Grid& cube, const Path& name, FileBatch& files);
// Writes NAME.nc and, beside it, NAME.tile1.nc and so on. The grid must be a cubed sphere.
void write_cube_mosaic(const Grid& cube, const Path& name, const Storage& storage,
                       FileBatch& files);

}  // namespace xgrid
