#include "remap/stencil.hpp"

#include "geometry/round_cell.hpp"

namespace xgrid {
namespace {

// Green's theorem over the four edges, each of which takes the mean of its two corners' values.
void fill_corner_weights(const Grid& cube, CellIndex cell, std::span<double> weights) {
  const Corners corners = cube.view().corners(cell);
  Polygon<Vector, 4> shape{};
  for (const LonLat corner : corners.at) shape.add(to_vector(corner));
  std::array<Vector, 4> outward{};
  for (int edge = 0; edge < 4; ++edge) {
    const Vector normal = GreatCircle(shape.at[edge], shape.after(edge)).normal;
    if (length(normal) == 0) continue;
    outward.at(edge) = -arc_length(shape.at[edge], shape.after(edge)) * normalized(normal);
  }
  const LonLat centre = cube.centre(cell);
  const SinCos lon = sin_cos(centre.lon);
  const SinCos lat = sin_cos(centre.lat);
  const Vector east{-lon.sin, lon.cos, 0};
  const Vector north{-lat.sin * lon.cos, -lat.sin * lon.sin, lat.cos};
  const double area =
      fan_area(shape.at, shape.size);  // Negative if clockwise, when `outward` is inward.
  for (int corner = 0; corner < 4; ++corner) {
    const Vector pull =
        (area == 0 ? 0 : 0.5 / area) * (outward.at(corner) + outward.at((corner + 3) % 4));
    weights[2 * corner] = dot(pull, east);
    weights[2 * corner + 1] = dot(pull, north);
  }
}

void fill_side(const Grid& cube, int tile, Side side, const Seam& seam, std::span<CellIndex> halo,
               std::span<double> weights) {
  const Tile& face = cube.tiles()[tile];
  const int n = face.nx;
  Vector last_middle{};
  for (int k = 0; k < n; ++k) {
    const auto [i, j] = along_side(side, k, n - 1);
    const auto [x, y] = along_side(seam.side, seam.reversed ? n - 1 - k : k, n - 1);
    halo[k] = cube.tiles()[seam.tile].cell(x, y);
    const Vector middle =
        normalized(to_vector(cube.centre(face.cell(i, j))) + to_vector(cube.centre(halo[k])));
    if (k > 0) {
      const auto [corner_i, corner_j] = along_side(side, k, n);
      const Vector corner = to_vector(cube.view().corner(face, corner_i, corner_j));
      const double after = arc_length(corner, middle);
      weights[k] = after / (arc_length(corner, last_middle) + after);
    }
    last_middle = middle;
  }
}

}  // namespace

StencilView fill_stencil(const Grid& cube, std::span<const TileSeams> seams,
                         const StencilRoom& room, int threads) {
  const int n = cube.tiles()[0].nx;
  for (int tile = 0; tile < 6; ++tile) {
    for (const Side side : all_sides) {
      const int number = 4 * tile + side;
      fill_side(cube, tile, side, seams[tile][side], room.halo.subspan(number * n, n),
                room.seam_weights.subspan(number * (n + 1), n + 1));
    }
  }
#pragma omp parallel for num_threads(threads)
  for (CellIndex cell = 0; cell < cube.cells(); ++cell) {
    fill_corner_weights(cube, cell, room.corner_weights.subspan(std::size_t{8} * cell, 8));
  }
  return {n, room.halo.data(), room.seam_weights.data(), room.corner_weights.data()};
}

}  // namespace xgrid
