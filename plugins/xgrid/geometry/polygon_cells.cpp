#include "geometry/polygon_cells.hpp"

#include "geometry/flat_cell.hpp"

#include <assay/failure.hpp>

#include <algorithm>

namespace xgrid {
namespace {

using assay::Error;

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

}  // namespace xgrid
