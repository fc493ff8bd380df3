#pragma once

#include "files/axis_order.hpp"
#include "files/conventions.hpp"
#include "files/file_batch.hpp"
#include "files/packing.hpp"
#include "files/placement.hpp"

#include <memory>

namespace xgrid {

// A file for each tile of a grid.
using TiledFile = std::shared_ptr<const std::vector<NetcdfFile>>;
TiledFile open_tiles(const Path& name, const Grid& grid, FileBatch& files);

// A variable that lies on a grid's tiles.
class TiledVariable {
 public:
  TiledVariable(TiledFile files, const std::string& name, const Grid& grid);

  // In the first tile.
  const NetcdfFile& file() const { return files_->front(); }
  const Variable& variable() const { return parts_.front().variable; }
  const Packing& packing() const { return parts_.front().packing; }
  const Placement& placement() const { return parts_.front().placement; }
  std::vector<Dimension> horizontal() const;
  std::vector<Dimension> leading() const;  // The others, wherever they are stored.

  // One slice of all tiles, at an index along each leading dimension.
  void read(const Indices& at, std::span<double> values) const;
  // Frees what was read ahead.
  void rest() const { ahead_ = {}; }

 private:
  struct Part {
    Variable variable;
    Placement placement;
    Packing packing;
    AxisOrder order;
  };
  // Several slices, where they alternate in the file, as MPAS's levels do.
  struct Block {
    Indices start;
    std::size_t slices = 0;
    std::vector<double> values;
    bool is_finite = true;
  };

  // Returns false if a value may be infinite.
  bool read_part(const NetcdfFile& file, const Part& part, const Indices& at,
                 std::span<double> cells) const;

  TiledFile files_;
  const Grid* grid_;
  std::vector<Part> parts_;
  mutable Block ahead_;
};

}  // namespace xgrid
