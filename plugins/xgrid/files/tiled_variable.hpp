#pragma once

#include "files/axis_order.hpp"
#include "files/conventions.hpp"
#include "files/file_batch.hpp"
#include "files/packing.hpp"

#include <memory>

namespace xgrid {

// A file for each tile of a grid.
using TiledFile = std::shared_ptr<const std::vector<NetcdfFile>>;
TiledFile open_tiles(const Path& name, const Grid& grid, FileBatch& files);

// Whether it lies along a horizontal axis, unlike hybrid coefficients or the bounds of times.
bool is_on_cells(const NetcdfFile& file, const Variable& variable, const Tile& tile);

// The shape of one horizontal slice of a variable with `rank` dimensions.
Indices slice_shape(std::size_t rank, const Tile& tile);

// A variable whose last two dimensions are the rows and columns of a grid's tiles.
class TiledVariable {
 public:
  TiledVariable(TiledFile files, const std::string& name, const Grid& grid);

  // In the first tile.
  const NetcdfFile& file() const { return files_->front(); }
  const Variable& variable() const { return variables_.front(); }
  const Packing& packing() const { return packings_.front(); }
  std::span<const Dimension> leading() const {
    return std::span(variable().dimensions).first(variable().dimensions.size() - 2);
  }

  // One slice of all tiles, at an index along each leading dimension.
  void read(Indices at, std::span<double> values) const;

 private:
  TiledFile files_;
  const Grid* grid_;
  std::vector<Variable> variables_;
  std::vector<Packing> packings_;
  std::vector<AxisOrder> orders_;
};

}  // namespace xgrid
