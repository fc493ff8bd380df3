// Where the tiles of a closed mosaic join.
#pragma once

#include "geometry/grid.hpp"

#include <array>
#include <optional>

namespace xgrid {

enum Side : std::uint8_t { west_side, east_side, south_side, north_side };
inline constexpr std::array all_sides{west_side, east_side, south_side, north_side};

// What lies across one side of a tile.
struct Seam {
  int tile;
  Side side;
  bool reversed;
};
using TileSeams = std::array<Seam, 4>;

// Whether it has six square tiles of one size.
bool has_cube_faces(const Grid& grid);

// The seams of six such tiles that close up like a cube's faces; nothing for any other grid.
// They are found from the corners, so they hold whatever a mosaic file lists as contacts.
std::optional<std::vector<TileSeams>> find_cube_seams(const Grid& grid);

// The indices of the k-th item along a side, where `last` is the highest index across the tile.
inline std::array<int, 2> along_side(Side side, int k, int last) {
  const int across = side == east_side || side == north_side ? last : 0;
  return side == west_side || side == east_side ? std::array{across, k} : std::array{k, across};
}

}  // namespace xgrid
