#include "geometry/axis_cells.hpp"

#include "geometry/flat_cell.hpp"
#include "geometry/polygon_cells.hpp"

#include <assay/failure.hpp>

#include <algorithm>

namespace xgrid {
namespace {

using assay::Error;

constexpr double float_degrees = 1e-4;  // What single precision may do to a longitude.

double near_to(double lon, double other) {
  return std::fabs(lon - other) > 180 + float_degrees ? unwrapped({lon, 0}, other).lon : lon;
}

// The size if there is none.
std::size_t first_turn_back(std::span<const double> values) {
  const bool falls = values.back() < values.front();
  const auto turns = [&](double left, double right) {
    return falls ? left <= right : left >= right;
  };
  return std::ranges::adjacent_find(values, turns) - values.begin();
}

// A region across longitude 0 may be sorted, as 0 to 40 and then 340 to 359. This is the column
// after such a gap, or else 0.
std::ptrdiff_t column_after_gap(std::span<const double> lons) {
  const std::size_t size = lons.size();
  const double closing = 360 - std::fabs(lons.back() - lons.front());
  const auto step_to = [&](std::size_t k) {
    return k % size == 0 ? closing : std::fabs(lons[k] - lons[k - 1]);
  };
  for (std::size_t k = 1; k < size && closing > 0; ++k) {
    if (step_to(k) > 3 * std::max({step_to(k - 1), step_to(k + 1), closing}))
      return static_cast<std::ptrdiff_t>(k);
  }
  return 0;
}

}  // namespace

AxisCells::AxisCells(std::vector<double> given_centres, std::vector<double> given_bounds,
                     bool is_longitude)
    : centres(std::move(given_centres)), bounds(std::move(given_bounds)) {
  const auto is_nan = [](double value) { return std::isnan(value); };
  if (std::ranges::any_of(centres, is_nan) || std::ranges::any_of(bounds, is_nan))
    throw Error("has missing values");
  if (is_longitude) {
    std::vector<double> onward = centres;
    for (std::size_t k = 1; k < onward.size(); ++k) onward[k] = near_to(onward[k], onward[k - 1]);
    if (first_turn_back(onward) == onward.size()) centres = onward;
  }
  const bool falls = centres.back() < centres.front();
  if (const std::size_t k = first_turn_back(centres); k < centres.size())
    throw Error("neither rises nor falls throughout: ", centres[k + 1], " follows ", centres[k]);
  if (bounds.empty()) add_halfway_bounds(is_longitude);
  for (std::size_t k = 0; k < centres.size(); ++k) {
    const std::span pair(&bounds[2 * k], 2);
    const bool is_whole_turn = centres.size() == 1 && std::fabs(pair[1] - pair[0]) == 360;
    for (double& bound : pair) {
      if (!is_whole_turn)
        bound = is_longitude ? near_to(bound, centres[k]) : std::clamp(bound, -90.0, 90.0);
    }
    if ((pair[1] < pair[0]) != falls) std::swap(pair[0], pair[1]);
  }
  if (is_longitude) close_circle();
}

void AxisCells::add_halfway_bounds(bool is_longitude) {
  if (centres.size() < 2) throw Error("has one value and no bounds, so its width is unknown");
  if (const std::ptrdiff_t gap = is_longitude ? column_after_gap(centres) : 0; gap > 0) {
    const double turn = std::copysign(360, centres.back() - centres.front());
    std::vector<double> joined(centres.begin() + gap, centres.end());
    for (const double lon : std::span(centres).first(gap)) joined.push_back(lon + turn);
    bounds = AxisCells(joined, {}, true).bounds;
    std::rotate(bounds.begin(), bounds.end() - 2 * gap, bounds.end());
    return;
  }
  // A Gaussian grid's last row is centred 0.77 of a step from the pole.
  const auto outer = [&](double last, double before) {
    const double pole = last > before ? 90 : -90;
    const bool reaches_pole = !is_longitude && (pole - last) / (last - before) < 0.9;
    return reaches_pole ? pole : last + (last - before) / 2;
  };
  bounds.push_back(outer(centres[0], centres[1]));
  for (std::size_t k = 1; k < centres.size(); ++k)
    bounds.insert(bounds.end(), 2, (centres[k - 1] + centres[k]) / 2);
  bounds.push_back(outer(centres.back(), centres.rbegin()[1]));
}

void AxisCells::close_circle() {
  const double first = bounds[0];
  const double slack = std::max(0.01 * std::fabs(bounds[1] - first), float_degrees);
  for (double& bound : bounds) {
    if (std::fabs(bound - first) > 360 - slack) bound = first + std::copysign(360, bound - first);
  }
}

std::optional<std::vector<double>> AxisCells::edges() const {
  std::vector<double> all{bounds[0]};
  for (std::size_t k = 0; k < centres.size(); ++k) {
    if (std::fabs(bounds[2 * k] - all.back()) > 0.05 * std::fabs(bounds[2 * k + 1] - bounds[2 * k]))
      return {};
    all.push_back(bounds[2 * k + 1]);
  }
  return all;
}

void AxisCells::drop_empty_cells() {
  while (size() > 1 && bounds.back() == bounds.rbegin()[1]) {
    centres.pop_back();
    bounds.resize(2 * centres.size());
  }
}

TilePoints rectilinear_tile(const AxisCells& columns, const AxisCells& rows) {
  auto lons = columns.edges();
  auto lats = rows.edges();
  TilePoints tile{columns.size(), rows.size(), lons && lats, {}, {}, {}, lons && lats ? 0 : 4};
  for (const double lat : rows.centres) {
    for (const double lon : columns.centres) tile.centres.push_back({lon, lat});
  }
  if (lons && lats) {
    tile.lons = std::move(*lons);
    tile.lats = std::move(*lats);
    return tile;
  }
  for (std::size_t cell = 0; cell < tile.centres.size(); ++cell) {
    const double* x = &columns.bounds[cell % tile.nx * 2];
    const double* y = &rows.bounds[cell / tile.nx * 2];
    tile.lons.insert(tile.lons.end(), {x[0], x[1], x[1], x[0]});
    tile.lats.insert(tile.lats.end(), {y[0], y[0], y[1], y[1]});
  }
  return tile;
}

TilePoints unrotated(const TilePoints& tile, const RotatedPole& rotation) {
  const SinCos tilt = sin_cos(rotation.pole.lat);
  const bool is_upright = rotation.pole.lat == 90;
  const double shift = std::remainder(rotation.pole.lon + 180 - rotation.true_pole_lon, 360);
  const auto moved = [&](LonLat point) {
    if (is_upright) return LonLat{point.lon + shift, point.lat};
    const auto [x, y, z] = to_vector({point.lon - rotation.true_pole_lon, point.lat});
    const LonLat turned = to_lon_lat({tilt.sin * x - tilt.cos * z, y, tilt.cos * x + tilt.sin * z});
    return LonLat{std::remainder(turned.lon + rotation.pole.lon + 180, 360), turned.lat};
  };
  TilePoints result = tile;
  std::ranges::transform(tile.centres, result.centres.begin(), moved);
  if (is_upright) {
    for (double& lon : result.lons) lon += shift;
    return result;
  }
  result.is_lat_lon = false;
  result.lons.clear();
  result.lats.clear();
  const std::size_t columns = tile.lons.size();
  for (std::size_t at = 0; at < columns * (tile.is_lat_lon ? tile.lats.size() : 1); ++at) {
    const LonLat corner =
        moved({tile.lons[at % columns], tile.lats[tile.is_lat_lon ? at / columns : at]});
    result.lons.push_back(corner.lon);
    result.lats.push_back(corner.lat);
  }
  return result;
}

std::optional<std::pair<AxisCells, AxisCells>> as_axes(std::span<const LonLat> centres,
                                                       std::span<const LonLat> corners, int nx) {
  const std::size_t ny = centres.size() / nx;
  if (!corners.empty() && corners.size() != 4 * centres.size()) return {};
  if (!std::ranges::all_of(centres, is_known) || !std::ranges::all_of(corners, is_known)) return {};
  // The middle row stands for all, since longitudes at a pole mean nothing.
  const std::size_t middle = ny / 2 * nx;
  const auto bounds_of = [&](std::size_t cell) {
    Corners four{};
    for (std::size_t k = 0; k < 4 && !corners.empty(); ++k)
      four.at[k] = {near_to(corners[4 * cell + k].lon, centres[cell].lon),
                    corners[4 * cell + k].lat};
    return plain_bounds(four);
  };
  const auto is_at = [](double value, double other) {
    return std::fabs(std::remainder(value - other, 360)) < 1e-9;
  };
  for (std::size_t cell = 0; cell < centres.size(); ++cell) {
    const std::size_t column = middle + cell % nx;
    const std::size_t row = cell - cell % nx;
    if (!is_at(centres[cell].lat, centres[row].lat) ||
        !(is_pole(centres[cell]) || is_at(centres[cell].lon, centres[column].lon)))
      return {};
    const Bounds across = bounds_of(column);
    const Bounds up = bounds_of(row);
    for (std::size_t k = 0; k < 4 && !corners.empty(); ++k) {
      const LonLat corner = corners[4 * cell + k];
      if (!(is_at(corner.lat, up.south) || is_at(corner.lat, up.north)) ||
          !(is_pole(corner) || is_at(corner.lon, across.west) || is_at(corner.lon, across.east)))
        return {};
    }
  }
  const auto axis = [&](std::size_t first, std::size_t step, std::size_t count, bool is_longitude) {
    std::vector<double> middles;
    std::vector<double> sides;
    for (std::size_t cell = first; cell < first + step * count; cell += step) {
      middles.push_back(is_longitude ? centres[cell].lon : centres[cell].lat);
      const Bounds box = bounds_of(cell);
      if (corners.empty()) continue;
      sides.push_back(is_longitude ? box.west : box.south);
      sides.push_back(is_longitude ? box.east : box.north);
    }
    return AxisCells(middles, sides, is_longitude);
  };
  return std::pair(axis(middle, 1, nx, true), axis(0, nx, ny, false));
}

}  // namespace xgrid
