#include "geometry/seams.hpp"

#include <algorithm>

namespace xgrid {
namespace {

Vector corner_on(const Grid& grid, int tile, Side side, int k) {
  const Tile& face = grid.tiles()[tile];
  const auto [i, j] = along_side(side, k, face.nx);
  return to_vector(grid.view().corner(face, i, j));
}

bool joins(const Grid& grid, int tile, Side side, const Seam& seam) {
  constexpr double float_rounding = 2e-6;
  const int n = grid.tiles()[tile].nx;
  for (int k = 0; k <= n; ++k) {
    const Vector theirs = corner_on(grid, seam.tile, seam.side, seam.reversed ? n - k : k);
    if (length(corner_on(grid, tile, side, k) - theirs) > float_rounding) return false;
  }
  return true;
}

std::optional<Seam> find_seam(const Grid& grid, int tile, Side side) {
  for (int other = 0; other < 6; ++other) {
    for (const Side other_side : all_sides) {
      for (const bool reversed : {false, true}) {
        const Seam seam{other, other_side, reversed};
        if (other != tile && joins(grid, tile, side, seam)) return seam;
      }
    }
  }
  return {};
}

}  // namespace

bool has_cube_faces(const Grid& grid) {
  const auto tiles = grid.tiles();
  const auto is_face = [&](const Tile& tile) {
    return tile.nx == tiles[0].nx && tile.ny == tiles[0].nx;
  };
  return tiles.size() == 6 && std::all_of(tiles.begin(), tiles.end(), is_face);
}

std::optional<std::vector<TileSeams>> find_cube_seams(const Grid& grid) {
  if (!has_cube_faces(grid)) return {};
  std::vector<TileSeams> seams(6);
  for (int tile = 0; tile < 6; ++tile) {
    for (const Side side : all_sides) {
      const auto seam = find_seam(grid, tile, side);
      if (!seam) return {};
      seams[tile][side] = *seam;
    }
  }
  return seams;
}

}  // namespace xgrid
