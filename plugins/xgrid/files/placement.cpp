#include "files/placement.hpp"

#include "files/conventions.hpp"
#include "files/coordinates.hpp"

#include <algorithm>

namespace xgrid {
namespace {

// 'X' or 'Y' also for a longitude or a latitude that is not marked so.
char direction_of(const NetcdfFile& file, const Dimension& dimension) {
  const auto axis = file.find(dimension.name);
  const Role role = axis && axis->dimensions.size() == 1 ? role_of(file, *axis) : Role::none;
  if (role == Role::longitude || role == Role::rotated_longitude) return 'X';
  return role == Role::none ? axis_of(file, dimension) : 'Y';
}

bool is_matched_by_name(const Grid& grid) {
  return grid.origin.is_datas_own || !grid.origin.fields.empty();
}

// Each is a guess at Placement::horizontal, the likeliest first.
std::vector<Indices> guesses(const NetcdfFile& file, const Variable& variable, const Grid& grid) {
  const std::vector<Dimension>& dimensions = variable.dimensions;
  const std::size_t rank = dimensions.size();
  Indices named;
  for (const std::string& name : grid.origin.dimensions)
    named.push_back(std::ranges::find(dimensions, name, &Dimension::name) - dimensions.begin());
  if (is_matched_by_name(grid)) {
    return grid.origin.fields.contains(variable.name) ? std::vector<Indices>{named}
                                                      : std::vector<Indices>();
  }

  std::string directions;
  for (const Dimension& dimension : dimensions)
    directions += grid.is_from_file() ? direction_of(file, dimension) : axis_of(file, dimension);
  const bool ends_flat = rank >= 2 &&
                         (directions[rank - 2] == 'Y' || directions[rank - 2] == 'N') &&
                         (directions[rank - 1] == 'X' || directions[rank - 1] == 'N');
  std::vector<Indices> all;
  if (grid.is_from_file()) all = {named, {directions.find('Y'), directions.find('X')}};
  if (ends_flat) all.push_back({rank - 2, rank - 1});
  for (std::size_t axis = rank; axis-- > 0 && grid.is_from_file();) {
    if (directions[axis] != 'T' && directions[axis] != 'Z') all.push_back({axis});
  }
  return all;
}

bool fits(const Indices& shape, const Indices& horizontal, const Grid& grid, const Tile& tile) {
  Indices lengths;
  for (const std::size_t axis : horizontal)
    lengths.push_back(axis < shape.size() ? shape[axis] : 0);
  const bool is_any_shape = lengths.size() == 1 || grid.is_unstructured;
  return product(lengths) == tile.cells() && (is_any_shape || std::cmp_equal(lengths[0], tile.ny));
}

}  // namespace

std::optional<Placement> find_placement(const NetcdfFile& file, const Variable& variable,
                                        const Grid& grid, const Tile& tile) {
  if (!variable.is_numeric()) return {};
  for (const Indices& horizontal : guesses(file, variable, grid)) {
    if (!fits(variable.shape(), horizontal, grid, tile)) continue;
    Placement placement{horizontal, {}};
    for (std::size_t axis = 0; axis < variable.dimensions.size(); ++axis) {
      if (std::ranges::count(horizontal, axis) == 0) placement.others.push_back(axis);
    }
    return placement;
  }
  return {};
}

Placement require_placement(const NetcdfFile& file, const Variable& variable, const Grid& grid,
                            const Tile& tile) {
  if (auto placement = find_placement(file, variable, grid, tile)) return *placement;
  if (is_matched_by_name(grid) && variable.is_numeric())
    file.fail(variable.name, " is not on the grid of the other fields; remap it by itself");
  if (grid.is_from_file() && variable.is_numeric()) {
    std::string shape;
    for (const Dimension& dimension : variable.dimensions)
      shape +=
          (shape.empty() ? "" : ", ") + dimension.name + " " + std::to_string(dimension.length);
    file.fail(variable.name, " (", shape, ") does not fit the ", grid.size_text(), " cells of ",
              grid.name());
  }
  if (!variable.is_numeric() || variable.dimensions.size() < 2)
    file.fail(variable.name, " is not a numeric field with two horizontal dimensions");
  const Dimension& rows = variable.dimensions.rbegin()[1];
  const Dimension& columns = variable.dimensions.back();
  if (guesses(file, variable, grid).empty()) {
    file.fail("the last two dimensions of ", variable.name, " are ", rows.name, " and ",
              columns.name, ", but must be its Y and X axes, in that order");
  }
  file.fail(variable.name, " has ", columns.length, " x ", rows.length, " cells, but its tile of ",
            grid.name(), " has ", tile.nx, " x ", tile.ny);
}

bool is_on_cells(const NetcdfFile& file, const Variable& variable, const Grid& grid) {
  const auto& dimensions = variable.dimensions;
  const auto is_horizontal = [&](const Dimension& dimension) {
    return is_horizontal_axis(file, dimension) ||
           std::ranges::count(grid.origin.dimensions, dimension.name) > 0;
  };
  if (std::ranges::any_of(dimensions, is_horizontal)) return true;
  const Tile& tile = grid.tiles()[0];
  if (grid.is_from_file() && find_placement(file, variable, grid, tile)) return true;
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

}  // namespace xgrid
