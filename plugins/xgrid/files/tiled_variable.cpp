#include "files/tiled_variable.hpp"

#include <algorithm>
#include <tuple>

namespace xgrid {
namespace {

constexpr std::size_t most_ahead = 1 << 25;  // Values.

std::vector<Dimension> picked(const Variable& variable, const Indices& axes) {
  std::vector<Dimension> dimensions;
  for (const std::size_t axis : axes) dimensions.push_back(variable.dimensions[axis]);
  return dimensions;
}

// For each leading dimension: its length, and the units and values of its coordinates.
using LeadingAxes = std::vector<std::tuple<std::size_t, std::string, std::vector<double>>>;

LeadingAxes leading_axes(const NetcdfFile& file, const std::vector<Dimension>& leading) {
  LeadingAxes axes;
  for (const Dimension& dimension : leading) {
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
  const std::vector<Path> paths = grid.tiles().size() == 1
                                      ? std::vector{single_file(name)}
                                      : tile_paths(with_existing_ending(name, grid), grid);
  for (const Path& path : paths) tiles->push_back(files.open(path));
  return tiles;
}

TiledVariable::TiledVariable(TiledFile files, const std::string& name, const Grid& grid)
    : files_(std::move(files)), grid_(&grid) {
  LeadingAxes first_axes;
  for (std::size_t number = 0; number < files_->size(); ++number) {
    const NetcdfFile& part = (*files_)[number];
    const Tile& tile = grid.tiles()[number];
    const Variable found = part.variable(name);
    if (files_->size() > 1) check_tile_number(part, grid.tile_names()[number]);
    const Placement placement = require_placement(part, found, grid, tile);
    if (files_->size() > 1) {
      const LeadingAxes axes = leading_axes(part, picked(found, placement.others));
      if (number == 0) first_axes = axes;
      if (axes != first_axes)
        part.fail(name, " has other times or levels than in ", file().name().string());
    }
    part.cache_chunks(found, placement.horizontal);
    parts_.push_back({found, placement, Packing(part, found, placement.others),
                      AxisOrder(part, found, placement, grid, tile)});
  }
}

std::vector<Dimension> TiledVariable::horizontal() const {
  return picked(variable(), placement().horizontal);
}

std::vector<Dimension> TiledVariable::leading() const {
  return picked(variable(), placement().others);
}

bool TiledVariable::read_part(const NetcdfFile& file, const Part& part, const Indices& at,
                              std::span<double> cells) const {
  const auto& [horizontal, others] = part.placement;
  Indices count = part.variable.shape();
  Indices start(count.size());
  for (std::size_t k = 0; k < others.size(); ++k) {
    start[others[k]] = at[k];
    count[others[k]] = 1;
  }
  const bool alternates = !others.empty() && others.back() == count.size() - 1;
  const bool is_turned = horizontal.front() > horizontal.back();
  if (!alternates && !is_turned) return part.packing.read(file, part.variable, start, count, cells);
  std::size_t offset = 0;
  if (alternates) {
    const std::size_t most = std::max<std::size_t>(most_ahead / cells.size(), 1);
    offset = start.back() % most;
    start.back() -= offset;
    count.back() = std::min(most, part.variable.dimensions.back().length - start.back());
  }
  if (ahead_.start != start) {
    ahead_ = {start, product(count) / cells.size(), std::vector<double>(product(count))};
    ahead_.is_finite = part.packing.read(file, part.variable, start, count, ahead_.values);
  }
  const std::size_t columns = count[horizontal.back()];
  const std::size_t rows = cells.size() / columns;
  for (std::size_t j = 0; j < rows; ++j) {
    for (std::size_t i = 0; i < columns; ++i) {
      const std::size_t stored = is_turned ? i * rows + j : j * columns + i;
      cells[j * columns + i] = ahead_.values[stored * ahead_.slices + offset];
    }
  }
  return ahead_.is_finite;
}

void TiledVariable::read(const Indices& at, std::span<double> values) const {
  for (std::size_t number = 0; number < files_->size(); ++number) {
    const Tile& tile = grid_->tiles()[number];
    const NetcdfFile& part = (*files_)[number];
    const auto cells = values.subspan(tile.first_cell, tile.cells());
    const bool is_finite = read_part(part, parts_[number], at, cells);
    parts_[number].order.apply(cells);
    if (is_finite) continue;
    const auto infinite =
        std::ranges::find_if(cells, [](double value) { return std::isinf(value); });
    if (infinite == cells.end()) continue;
    part.fail(variable().name, " is infinite in ",
              grid_->describe(tile.first_cell + (infinite - cells.begin())));
  }
}

}  // namespace xgrid
