#include "geometry/from_centres.hpp"

#include "geometry/flat_cell.hpp"

#include <assay/failure.hpp>

#include <algorithm>

namespace xgrid {
namespace {

using assay::Error;

constexpr double float_degrees = 1e-4;  // What single precision may do to a longitude.

bool is_known(LonLat point) {
  return !std::isnan(point.lon) && !std::isnan(point.lat);
}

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
std::size_t column_after_gap(std::span<const double> lons) {
  const std::size_t size = lons.size();
  const double closing = 360 - std::fabs(lons.back() - lons.front());
  const auto step_to = [&](std::size_t k) {
    return k % size == 0 ? closing : std::fabs(lons[k] - lons[k - 1]);
  };
  for (std::size_t k = 1; k < size && closing > 0; ++k) {
    if (step_to(k) > 3 * std::max({step_to(k - 1), step_to(k + 1), closing})) return k;
  }
  return 0;
}

// The centres in space. Beyond the sides, and where they are missing, they go on in straight lines.
// Columns that go round the sphere have each other for a border.
class Centres {
 public:
  Centres(std::span<const LonLat> centres, int nx, int ny)
      : nx_(nx), ny_(ny), all_(std::size_t{1} * (nx + 2) * (ny + 2), unknown) {
    auto next = centres.begin();
    for (int j = 0; j < ny; ++j) {
      for (int i = 0; i < nx; ++i, ++next)
        all_[place(i, j)] = is_known(*next) ? to_vector(*next) : unknown;
    }
    const bool is_closed = goes_round();
    // Two steps reach the diagonal neighbours. A third helps on a ragged rim.
    for (int step = 0; step < 3; ++step) {
      for (int j = -1; j <= ny && is_closed; ++j) {
        all_[place(-1, j)] = at(nx - 1, j);
        all_[place(nx, j)] = at(0, j);
      }
      spread();
    }
  }

  LonLat corner(int i, int j) const {
    const Vector sum = at(i - 1, j - 1) + at(i, j - 1) + at(i - 1, j) + at(i, j);
    return std::isnan(sum.x) ? LonLat{NAN, NAN} : to_lon_lat(sum);
  }

 private:
  static constexpr Vector unknown{NAN, NAN, NAN};

  std::size_t place(int i, int j) const { return std::size_t{1} * (j + 1) * (nx_ + 2) + i + 1; }
  Vector at(int i, int j) const {
    return i < -1 || i > nx_ || j < -1 || j > ny_ ? unknown : all_[place(i, j)];
  }
  static Vector beyond(Vector last, Vector before) { return 2 * dot(last, before) * last - before; }

  bool goes_round() const {
    int votes = 0;
    for (int j = 0; j < ny_; ++j) {
      const double gap =
          length(beyond(at(0, j), at(1, j)) - at(nx_ - 1, j)) - 0.5 * length(at(1, j) - at(0, j));
      if (!std::isnan(gap)) votes += gap < 0 ? 1 : -1;
    }
    return votes > 0;
  }

  void spread() {
    std::vector<std::pair<std::size_t, Vector>> found;
    for (int j = -1; j <= ny_; ++j) {
      for (int i = -1; i <= nx_; ++i) {
        if (!std::isnan(at(i, j).x)) continue;
        Vector sum{};
        for (const auto& [di, dj] : {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
          const Vector guess = beyond(at(i + di, j + dj), at(i + 2 * di, j + 2 * dj));
          if (!std::isnan(guess.x)) sum = sum + guess;
        }
        if (length(sum) > 0) found.emplace_back(place(i, j), normalized(sum));
      }
    }
    for (const auto& [where, centre] : found) all_[where] = centre;
  }

  int nx_;
  int ny_;
  std::vector<Vector> all_;
};

// Returns how many corners are left.
int without_repeats(std::span<const LonLat> given, std::span<LonLat> kept) {
  const auto is_same = [](LonLat a, LonLat b) {
    const bool are_poles = is_pole(a) && is_pole(b) && a.lat * b.lat > 0;
    return are_poles ||
           std::fabs(a.lat - b.lat) + std::fabs(unwrapped(a, b.lon).lon - b.lon) < 1e-9;
  };
  int size = 0;
  for (const LonLat corner : given) {
    if (is_known(corner) && (size == 0 || !is_same(corner, kept[size - 1]))) kept[size++] = corner;
  }
  return size > 1 && is_same(kept[0], kept[size - 1]) ? size - 1 : size;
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
  if (const auto gap = std::ptrdiff_t(is_longitude ? column_after_gap(centres) : 0); gap > 0) {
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

std::vector<LonLat> corners_between(std::span<const LonLat> centres, int nx, int ny) {
  if (nx < 2 || ny < 2) throw Error("has one row or column and no bounds, so its width is unknown");
  const Centres around(centres, nx, ny);
  std::vector<LonLat> corners;
  corners.reserve(4 * centres.size());
  std::vector<LonLat> lower;
  for (int j = 0; j <= ny; ++j) {
    std::vector<LonLat> upper;
    for (int i = 0; i <= nx; ++i) upper.push_back(around.corner(i, j));
    for (int i = 0; i < nx && j > 0; ++i) {
      const auto four = {lower[i], lower[i + 1], upper[i + 1], upper[i]};
      const bool is_whole = is_known(centres[corners.size() / 4]);
      if (is_whole && !std::ranges::all_of(four, is_known))
        throw Error("has no bounds, and too few neighbours to give them, at (", i + 1, ", ", j,
                    ")");
      for (const LonLat corner : four) corners.push_back(is_whole ? corner : LonLat{NAN, NAN});
    }
    lower = std::move(upper);
  }
  return corners;
}

void forget_placeholders(std::span<LonLat> centres) {
  for (const double number : {0, -1}) {
    const auto is_placeholder = [&](LonLat centre) {
      return centre.lon == number && centre.lat == number;
    };
    if (std::ranges::count_if(centres, is_placeholder) > 3)
      std::ranges::replace_if(centres, is_placeholder, LonLat{NAN, NAN});
  }
}

TilePoints polygon_tile(std::span<const LonLat> corners, int nx, int ny) {
  const std::size_t cells = std::size_t{1} * nx * ny;
  const std::size_t given = corners.size() / cells;
  std::vector<LonLat> kept(std::max<std::size_t>(given, 1));
  const auto clean = [&](std::size_t cell) {
    kept[0] = {0, 0};
    const int size = without_repeats(corners.subspan(cell * given, given), kept);
    return size < 3 ? 1 : size;
  };
  TilePoints tile{nx, ny, false, {}, {}, {}, 3};
  for (std::size_t cell = 0; cell < cells; ++cell)
    tile.own_corners = std::max(tile.own_corners, clean(cell));
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const int size = clean(cell);
    for (int index = 0; index < tile.own_corners; ++index) {
      tile.lons.push_back(kept[std::min(index, size - 1)].lon);
      tile.lats.push_back(kept[std::min(index, size - 1)].lat);
    }
  }
  return tile;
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
