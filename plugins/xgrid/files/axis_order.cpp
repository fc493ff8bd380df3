#include "files/axis_order.hpp"

#include <assay/support/text.hpp>

#include <algorithm>

namespace xgrid {
namespace {

// Empty unless the dimension has true longitudes, or latitudes.
std::vector<double> coordinates_of(const NetcdfFile& file, const Dimension& dimension, bool is_x) {
  const auto axis = file.find(dimension.name);
  if (!axis || !axis->is_numeric() || axis->shape() != Indices{dimension.length}) return {};
  const std::string units = assay::lower_case(file.text(*axis, "units"));
  const bool is_geographic =
      file.text(*axis, "standard_name") == (is_x ? "longitude" : "latitude") ||
      (units.starts_with("degree") && units.substr(6).find(is_x ? 'e' : 'n') != std::string::npos);
  if (!is_geographic) return {};
  std::vector<double> values(dimension.length);
  file.read(*axis, {0}, {values.size()}, values.data());
  // FMS may only number the cells.
  const auto breaks_count = [](double left, double right) { return right != left + 1; };
  const bool is_nominal = values[0] == 1 &&
                          std::ranges::adjacent_find(values, breaks_count) == values.end() &&
                          !file.text(*axis, "cartesian_axis").empty();
  return is_nominal ? std::vector<double>() : values;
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

Indices order_along(const NetcdfFile& file, const Dimension& dimension, const Grid& grid,
                    const Tile& tile, bool is_x) {
  Indices order(dimension.length);
  std::iota(order.begin(), order.end(), 0);
  if (!tile.is_lat_lon) return order;
  const auto edges =
      (is_x ? grid.lons().subspan(tile.first_lon) : grid.lats().subspan(tile.first_lat))
          .first(order.size() + 1);
  const std::vector<double> centres = coordinates_of(file, dimension, is_x);
  std::vector<bool> is_taken(centres.size());
  for (std::size_t index = 0; index < centres.size(); ++index) {
    const auto cell = cell_around(centres[index], edges, is_x);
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

AxisOrder::AxisOrder(const NetcdfFile& file, const Variable& field, const Grid& grid,
                     const Tile& tile)
    : columns_(order_along(file, field.dimensions.rbegin()[0], grid, tile, true)),
      rows_(order_along(file, field.dimensions.rbegin()[1], grid, tile, false)) {}

void AxisOrder::apply(std::span<double> cells) const {
  if (std::ranges::is_sorted(columns_) && std::ranges::is_sorted(rows_)) return;
  const std::vector<double> stored(cells.begin(), cells.end());
  auto next = stored.begin();
  for (const std::size_t row : rows_) {
    for (const std::size_t column : columns_) cells[row * columns_.size() + column] = *next++;
  }
}

}  // namespace xgrid
