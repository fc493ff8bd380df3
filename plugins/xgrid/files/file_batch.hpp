#pragma once

#include "files/netcdf_writer.hpp"
#include "geometry/grid.hpp"

#include <assay/case.hpp>
#include <assay/support/staged_file.hpp>

#include <deque>

namespace xgrid {

// NAME without its ".nc".
std::string stem_of(const Path& name);
// ".nc4" or ".cdf" if the name has that, and otherwise ".nc".
std::string ending_of(const Path& name);
// NAME.nc for a grid of one tile, otherwise NAME.<tile>.nc for each. NAME may have its ending.
std::vector<Path> tile_paths(const Path& name, const Grid& grid);
// The name with whichever ending makes it that of files that exist, if any does.
Path with_existing_ending(const Path& name, const Grid& grid);
// The file of a grid of one tile, which may also have another ending, or none.
Path single_file(const Path& name);

// The files of one job. None that it writes appears until all are finished. The host is told of
// each, and refuses what would overwrite an input.
class FileBatch {
 public:
  explicit FileBatch(const assay::Case& c) : case_(c) {}

  NetcdfFile open(const Path& path);
  // Call it in setup for each file that will be created or discarded, so that a refusal comes
  // before the work. Cases that give the same `contents` may write one file.
  void claim(const Path& path, const std::string& contents = "");
  NetcdfWriter create(const Path& path, const Storage& storage);
  // Removes an older file of this name, if there is one, when the others appear.
  void discard(const Path& path) { discarded_.push_back(path); }
  // The created files must have been closed.
  void commit();

 private:
  assay::Case case_;
  std::vector<Path> claimed_;
  std::vector<Path> discarded_;
  std::deque<assay::StagedFile> staged_;
};

}  // namespace xgrid
