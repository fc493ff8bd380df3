#pragma once

#include "files/netcdf_writer.hpp"
#include "geometry/grid.hpp"

#include <assay/support/staged_file.hpp>

#include <deque>

namespace xgrid {

// NAME without its ".nc".
std::string stem_of(const Path& name);
// NAME.nc for a grid of one tile, otherwise NAME.<tile>.nc for each. NAME may end in ".nc".
std::vector<Path> tile_paths(const Path& name, const Grid& grid);

// The files of one job. None that it writes appears until all are finished.
class FileBatch {
 public:
  // Refuses a path that this batch writes.
  NetcdfFile open(const Path& path);
  // Refuses a path that this batch reads or already writes. Makes any folders that are missing.
  NetcdfWriter create(const Path& path, const Storage& storage);
  // Removes an older file of this name, if there is one, when the others appear.
  void discard(const Path& path);
  // The created files must have been closed.
  void commit();

  const std::vector<Path>& opened() const { return read_; }

 private:
  void claim(const Path& path);

  std::vector<Path> read_;
  std::vector<Path> claimed_;
  std::vector<Path> discarded_;
  std::deque<assay::StagedFile> staged_;
};

}  // namespace xgrid
