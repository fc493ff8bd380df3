// fregrid's remap files: one for each target tile that has overlaps.
#pragma once

#include "files/file_batch.hpp"
#include "search/overlaps.hpp"

namespace xgrid {

class RemapFiles {
 public:
  // Files are marked with a `sweep` other than 0, so that it does not read what it wrote itself.
  RemapFiles(const Path& name, const Grid& source, const Grid& target, std::uint64_t sweep);

  const std::string& name() const { return shown_; }
  bool exist() const;
  // Has distances only if they are wanted and every file has them.
  OverlapList read(bool with_distances, FileBatch& files) const;
  // Cases with the same grids and `method` have the same weights, and may share the files.
  void claim(const std::string& method, FileBatch& files) const;
  void write(const Overlaps& overlaps, const Storage& storage, FileBatch& files) const;

  // Throws assay::Error.
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  void read_tile(const NetcdfFile& file, const Tile& tile, OverlapList& list) const;
  void write_tile(NetcdfWriter file, const Tile& tile, const Overlaps& overlaps,
                  std::size_t count) const;

  std::vector<Path> paths_;
  std::string shown_;
  const Grid& source_;
  const Grid& target_;
  std::string mark_;
};

}  // namespace xgrid
