#include "files/tiled_variable.hpp"

#include <algorithm>
#include <tuple>

namespace xgrid {
namespace {

void check_layout(const NetcdfFile& file, const Variable& variable, const Grid& grid,
                  const Tile& tile) {
  const std::size_t rank = variable.dimensions.size();
  if (!variable.is_numeric() || rank < 2) {
    file.fail(variable.name, " is not a numeric field with two horizontal dimensions");
  }
  const Dimension& rows = variable.dimensions[rank - 2];
  const Dimension& columns = variable.dimensions[rank - 1];
  const auto is_other = [&](const Dimension& dimension, char wanted) {
    const char axis = axis_of(file, dimension);
    return axis != wanted && axis != 'N';
  };
  if (is_other(rows, 'Y') || is_other(columns, 'X')) {
    file.fail("the last two dimensions of ", variable.name, " are ", rows.name, " and ",
              columns.name, ", but must be its Y and X axes, in that order");
  }
  if (std::cmp_not_equal(rows.length, tile.ny) || std::cmp_not_equal(columns.length, tile.nx)) {
    file.fail(variable.name, " has ", columns.length, " x ", rows.length,
              " cells, but its tile of ", grid.name(), " has ", tile.nx, " x ", tile.ny);
  }
}

// For each leading dimension: its length, and the units and values of its coordinates.
using LeadingAxes = std::vector<std::tuple<std::size_t, std::string, std::vector<double>>>;

LeadingAxes leading_axes(const NetcdfFile& file, const Variable& variable) {
  LeadingAxes axes;
  for (const Dimension& dimension :
       std::span(variable.dimensions).first(variable.dimensions.size() - 2)) {
    auto& [length, units, values] = axes.emplace_back();
    length = dimension.length;
    const auto coordinate = file.find(dimension.name);
    if (!coordinate || !coordinate->is_numeric() || coordinate->shape() != Indices{length})
      continue;
    units = file.text(*coordinate, "units");
    values.resize(length);
    file.read(*coordinate, {0}, {length}, values.data());
    std::erase_if(values, [](double value) { return std::isnan(value); });
  }
  return axes;
}

// FMS notes in each file which tile it is.
void check_tile_number(const NetcdfFile& file, const std::string& tile_name) {
  const std::string number = file.text({}, "grid_tile");
  if (number.empty() || number.find_first_not_of("0123456789") != std::string::npos) return;
  if (!tile_name.starts_with("tile") || tile_name == "tile" + number) return;
  file.fail("it is named for ", tile_name, ", but its grid_tile attribute is ", number);
}

}  // namespace

TiledFile open_tiles(const Path& name, const Grid& grid, FileBatch& files) {
  auto tiles = std::make_shared<std::vector<NetcdfFile>>();
  for (const Path& path : tile_paths(with_existing_ending(name, grid), grid))
    tiles->push_back(files.open(path));
  return tiles;
}

bool is_on_cells(const NetcdfFile& file, const Variable& variable, const Tile& tile) {
  const auto& dimensions = variable.dimensions;
  const auto is_marked = [&](const Dimension& dimension) {
    const char axis = axis_of(file, dimension);
    return axis == 'X' || axis == 'Y';
  };
  if (std::ranges::any_of(dimensions, is_marked)) return true;
  if (!variable.is_numeric() || dimensions.size() < 2) return false;
  const auto last = std::span(dimensions).last(2);
  const auto is_other = [&](const Dimension& dimension) {
    const auto axis = file.find(dimension.name);
    return dimension.is_unlimited || axis_of(file, dimension) != 'N' ||
           (axis && file.text(*axis, "cartesian_axis") == "N");
  };
  if (std::ranges::any_of(last, is_other)) return false;
  // A field of another grid must be refused, and not copied. Bounds and scalars are thinner.
  return std::min(last[0].length, last[1].length) > 2 ||
         last[0].length * last[1].length == tile.cells();
}

Indices slice_shape(std::size_t rank, const Tile& tile) {
  Indices shape(rank, 1);
  shape[rank - 2] = tile.ny;
  shape[rank - 1] = tile.nx;
  return shape;
}

TiledVariable::TiledVariable(TiledFile files, const std::string& name, const Grid& grid)
    : files_(std::move(files)), grid_(&grid) {
  LeadingAxes first_axes;
  for (std::size_t tile = 0; tile < files_->size(); ++tile) {
    const NetcdfFile& part = (*files_)[tile];
    const Variable& found = variables_.emplace_back(part.variable(name));
    if (files_->size() > 1) check_tile_number(part, grid.tile_names()[tile]);
    check_layout(part, found, grid, grid.tiles()[tile]);
    if (tile == 0) {
      first_axes = leading_axes(part, found);
    } else if (leading_axes(part, found) != first_axes) {
      part.fail(name, " has other times or levels than in ", file().name().string());
    }
    packings_.emplace_back(part, found);
    orders_.emplace_back(part, found, grid, grid.tiles()[tile]);
  }
}

void TiledVariable::read(Indices at, std::span<double> values) const {
  at.insert(at.end(), {0, 0});
  for (std::size_t number = 0; number < files_->size(); ++number) {
    const Tile& tile = grid_->tiles()[number];
    const NetcdfFile& part = (*files_)[number];
    const auto cells = values.subspan(tile.first_cell, tile.cells());
    packings_[number].read(part, variables_[number], at, slice_shape(at.size(), tile), cells);
    orders_[number].apply(cells);
    const auto infinite =
        std::find_if(cells.begin(), cells.end(), [](double value) { return std::isinf(value); });
    if (infinite == cells.end()) continue;
    part.fail(variable().name, " is infinite in ",
              grid_->describe(tile.first_cell + (infinite - cells.begin())));
  }
}

}  // namespace xgrid
