#include "files/axis_order.hpp"

#include "files/conventions.hpp"
#include "files/coordinates.hpp"

#include <assay/support/text.hpp>

#include <algorithm>

namespace xgrid {
namespace {

bool is_geographic(const NetcdfFile& file, const Variable& axis, bool is_x) {
  const std::string word = is_x ? "longitude" : "latitude";
  const std::string standard_name = file.text(axis, "standard_name");
  if (!standard_name.empty()) return standard_name == word;
  const std::string units = assay::lower_case(file.text(axis, "units"));
  const std::string name = assay::lower_case(axis.name);
  return units.starts_with("degree") ||
         (units.empty() && (name == word || name == word.substr(0, 3)));
}

// Empty unless the field has true longitudes, or latitudes, along that axis.
std::vector<double> coordinates_of(const NetcdfFile& file, const Variable& field,
                                   const Dimension& dimension, bool is_x) {
  std::vector<std::string> names = names_in(file.text(field, "coordinates"));
  names.push_back(dimension.name);
  for (const std::string& name : names) {
    const auto axis = file.find(name);
    if (!axis || !axis->is_numeric() || axis->dimensions.size() != 1 ||
        axis->dimensions[0].id != dimension.id || !is_geographic(file, *axis, is_x))
      continue;
    std::vector<double> values = read_axis(file, *axis);
    const bool starts_count = values[0] == 1 ? values.size() != 360 || is_from_fms(file, field)
                                             : values[0] == 0 && file.text(*axis, "units").empty();
    if (!starts_count || !counts_cells(values)) return values;
  }
  return {};
}

// Empty unless the corners lie on meridians and parallels. With a halo, they go round more than
// once.
std::vector<double> edges_of(const Grid& grid, const Tile& tile, bool is_x) {
  if (tile.own_corners > 0) return {};
  const GridView view = grid.view();
  for (int j = tile.ny; j >= 0 && !tile.is_lat_lon; --j) {
    for (int i = 0; i <= tile.nx; ++i) {
      const LonLat corner = view.corner(tile, i, j);
      if (corner.lon != view.corner(tile, i, 0).lon || corner.lat != view.corner(tile, 0, j).lat)
        return {};
    }
  }
  std::vector<double> edges;
  for (int k = 0; k <= (is_x ? tile.nx : tile.ny); ++k) {
    double edge = is_x ? view.corner(tile, k, 0).lon : view.corner(tile, 0, k).lat;
    if (is_x && !tile.is_lat_lon && k > 0) edge -= 360 * std::round((edge - edges.back()) / 360);
    edges.push_back(edge);
  }
  return edges;
}

// A centre on an edge belongs to a grid that is half a cell off, unless that edge is a pole.
std::optional<std::size_t> cell_around(double centre, std::span<const double> edges, bool is_x) {
  const double sign = edges.front() < edges.back() ? 1 : -1;
  if (is_x) centre -= sign * 360 * std::floor(sign * (centre - edges.front()) / 360);
  const std::size_t cell =
      std::upper_bound(edges.begin() + 1, edges.end() - 1, centre,
                       [&](double left, double right) { return sign * left < sign * right; }) -
      edges.begin() - 1;
  const double along = (centre - edges[cell]) / (edges[cell + 1] - edges[cell]);
  const double reach = !is_x && std::fabs(centre) > 89.999 ? 0.501 : 0.49;
  return std::fabs(along - 0.5) < reach ? std::optional(cell) : std::nullopt;
}

Indices order_along(const NetcdfFile& file, const Variable& field, const Placement& placement,
                    const Grid& grid, const Tile& tile, bool is_x) {
  if (grid.origin.is_datas_own || placement.horizontal.size() == 1) return {};
  const Dimension& dimension = field.dimensions[placement.horizontal[is_x ? 1 : 0]];
  Indices order(dimension.length);
  std::iota(order.begin(), order.end(), 0);
  const std::vector<double> edges = edges_of(grid, tile, is_x);
  if (edges.empty()) return order;
  const std::vector<double> centres = coordinates_of(file, field, dimension, is_x);
  std::vector<bool> is_taken(centres.size());
  for (std::size_t index = 0; index < centres.size(); ++index) {
    const bool is_in_place =
        cell_around(centres[index], std::span(edges).subspan(index, 2), is_x).has_value();
    const auto cell = is_in_place ? index : cell_around(centres[index], edges, is_x);
    if (!cell || is_taken[*cell]) {
      file.fail("it is not on ", grid.name(), ": its ", dimension.name, " has centres from ",
                centres.front(), " to ", centres.back(), ", and the grid has edges from ",
                edges.front(), " to ", edges.back(), ", with no cell of its own around ",
                centres[index]);
    }
    is_taken[*cell] = true;
    order[index] = *cell;
  }
  return order;
}

}  // namespace

AxisOrder::AxisOrder(const NetcdfFile& file, const Variable& field, const Placement& placement,
                     const Grid& grid, const Tile& tile)
    : columns_(order_along(file, field, placement, grid, tile, true)),
      rows_(order_along(file, field, placement, grid, tile, false)) {}

void AxisOrder::apply(std::span<double> cells) const {
  if (std::ranges::is_sorted(columns_) && std::ranges::is_sorted(rows_)) return;
  const std::vector<double> stored(cells.begin(), cells.end());
  auto next = stored.begin();
  for (const std::size_t row : rows_) {
    for (const std::size_t column : columns_) cells[row * columns_.size() + column] = *next++;
  }
}

}  // namespace xgrid
