#include "proof/odd_cells.hpp"

#include "geometry/edge_models.hpp"
#include "geometry/seams.hpp"
#include "search/cpu_indexed.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace xgrid {
namespace {

constexpr int widest_halo = 32;
constexpr double float_rounding = 2e-6;  // In radians.

// The way in which most of a cell's corners turn. A bow tie has as many each way.
Turning turning_of(const Corners& corners) {
  std::array<Vector, 4> at{};
  std::ranges::transform(corners.at, at.begin(), to_vector);
  const Vector up = normalized(at[0] + at[1] + at[2] + at[3]);
  const double span = std::max(length(at[2] - at[0]), length(at[3] - at[1]));
  const double noise = span * std::min(float_rounding, 1e-3 * span);
  int lefts = 0;
  int rights = 0;
  for (std::size_t k = 0; k < 4; ++k) {
    const double turn = dot(up, cross(at[k] - at[(k + 3) % 4], at[(k + 1) % 4] - at[k]));
    lefts += turn > noise ? 1 : 0;
    rights += turn < -noise ? 1 : 0;
  }
  if (lefts == rights) return lefts == 0 ? Turning::flat : Turning::both;
  return lefts > rights ? Turning::left : Turning::right;
}

}  // namespace

OddCells::OddCells(const Grid& grid, const CellAreas& areas, Edges edges, int threads) {
  for (const CellIndex cell : grid.masked) shares[cell] = 0;
  if (grid.is_built_global || (grid.is_from_file() && areas.tiles_sphere()) || has_cube_faces(grid))
    return;
  for (const Tile& tile : grid.tiles()) {
    if (tile.is_lat_lon) continue;
    find_repeats(grid, tile, areas.of_cell);
    if (tile.own_corners <= 4) find_twisted(grid, tile, threads);
  }
  find_nests(grid, areas.of_cell, edges, threads);
}

// By their centres, since a halo's outer corners are often only guessed.
void OddCells::find_repeats(const Grid& grid, const Tile& tile, std::span<const double> areas) {
  struct Candidate {
    double height;  // Along a direction that no row or column follows.
    Vector centre;
    int depth;  // From the tile's nearest sides.
    CellIndex cell;
  };
  std::vector<Candidate> near_sides;
  for (int j = 0; j < tile.ny; ++j) {
    for (int i = 0; i < tile.nx; ++i) {
      const int columns = std::min({i, tile.nx - 1 - i, widest_halo});
      const int rows = std::min({j, tile.ny - 1 - j, widest_halo});
      if (std::min(columns, rows) == widest_halo || !(areas[tile.cell(i, j)] > 1e-3)) continue;
      const Vector centre = to_vector(grid.centre(tile.cell(i, j)));
      near_sides.push_back(
          {dot(centre, {0.48, 0.6, 0.64}), centre, columns + rows, tile.cell(i, j)});
    }
  }
  std::ranges::sort(near_sides, {}, &Candidate::height);
  const auto is_before = [](const Candidate& left, const Candidate& right) {
    return left.depth != right.depth ? left.depth > right.depth : left.cell < right.cell;
  };
  for (const Candidate& one : near_sides) {
    // Thin cells round a pole are close together, but their centres do not lie in each other.
    const Corners corners = grid.view().corners(one.cell);
    const double longest = std::max(length(to_vector(corners.at[2]) - to_vector(corners.at[0])),
                                    length(to_vector(corners.at[3]) - to_vector(corners.at[1])));
    const double reach =
        std::min(float_rounding, 0.1 * areas[one.cell] / m2_per_steradian / longest);
    const Candidate* original = &one;
    for (auto other =
             std::ranges::lower_bound(near_sides, one.height - reach, {}, &Candidate::height);
         other != near_sides.end() && other->height <= one.height + reach; ++other) {
      if (length(other->centre - one.centre) <= reach && is_before(*other, *original))
        original = &*other;
    }
    if (original == &one) continue;
    repeats.emplace_back(one.cell, original->cell);
    shares[one.cell] = 0;
  }
}

void OddCells::find_twisted(const Grid& grid, const Tile& tile, int threads) {
  const GridView view = grid.view();
  std::vector<Turning> turnings(tile.cells());
#pragma omp parallel for num_threads(threads)
  for (CellIndex at = 0; at < tile.cells(); ++at)
    turnings[at] = turning_of(view.corners(tile.first_cell + at));
  const bool is_left =
      std::ranges::count(turnings, Turning::left) >= std::ranges::count(turnings, Turning::right);
  std::set<CellIndex> originals;
  for (const auto& [copy, original] : repeats) originals.insert(original);
  for (CellIndex at = 0; at < tile.cells(); ++at) {
    const CellIndex cell = tile.first_cell + at;
    const bool is_folded =
        !grid.is_unstructured && turnings[at] == (is_left ? Turning::right : Turning::left);
    const bool is_mirrored = is_folded && (shares.contains(cell) || originals.contains(cell));
    if (is_mirrored || (!is_folded && turnings[at] != Turning::both)) continue;
    twisted.insert(cell);
    const Place place = view.place(cell);
    for (int j = std::max(place.j - 1, 0); j < std::min(place.j + 2, tile.ny); ++j) {
      for (int i = std::max(place.i - 1, 0); i < std::min(place.i + 2, tile.nx); ++i)
        beside_twisted.insert(tile.cell(i, j));
    }
  }
}

// Where tiles lie on each other, the one with the smaller cells counts.
void OddCells::find_nests(const Grid& grid, std::span<const double> areas, Edges edges,
                          int threads) {
  const auto tiles = grid.tiles();
  const auto is_like_first = [&](const Tile& tile) {
    return tile.nx == tiles[0].nx && tile.ny == tiles[0].nx;
  };
  const bool starts_with_cube =
      tiles.size() > 6 && std::ranges::all_of(tiles.first(6), is_like_first);
  std::map<CellIndex, double> hidden;
  for (std::size_t later = starts_with_cube ? 6 : 1; later < tiles.size(); ++later) {
    Tile alone = tiles[later];
    alone.first_cell = 0;
    GridPair pair{grid.view(), grid.view(), edges};
    pair.source.tiles = &alone;
    pair.source.tile_count = 1;
    pair.source.cells = alone.cells();
    pair.target.tile_count = static_cast<int>(later);
    pair.target.cells = tiles[later].first_cell;
    CpuIndexedSearch search(pair, threads);
    OverlapList list;
    list.resize(search.run({}));
    search.run(list.room());
    for (std::size_t index = 0; index < list.area.size(); ++index) {
      const CellIndex ours = tiles[later].first_cell + list.source[index];
      const CellIndex theirs = list.target[index];
      const CellIndex coarser = areas[theirs] > 1.001 * areas[ours] ? theirs : ours;
      hidden[coarser] += list.area[index] / areas[coarser];
    }
  }
  // A nest follows its parent's edges, but bends along them at other points. In the gaps that this
  // leaves, the parent still counts, though too little to matter anywhere else.
  constexpr double last_resort = 1e-30;
  for (const auto& [cell, share] : hidden) {
    if (share > 0.1)
      shares.try_emplace(cell, share > 0.9999 ? 0 : (share > 0.9 ? last_resort : 1 - share));
  }
}

}  // namespace xgrid
