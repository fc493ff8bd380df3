// A warp's labelling of one tile on real points. All 32 lanes call each of these.
#pragma once

#include "real/warp_candidates.cuh"

namespace voronoi {

// Pixels off the map stand in for the nearest on it.
__device__ inline Point on_map(Point pixel, Size map) {
  return {min(pixel.x, map.width - 1), min(pixel.y, map.height - 1)};
}

// Each lane has four neighbouring pixels, for a 16-byte store, in each of two rows.
class RealTile {
 public:
  static constexpr int side = 16;
  static constexpr int rows = 2;
  static constexpr int columns = 4;
  static constexpr int index_bits = 7;
  static constexpr int most_candidates = 1 << index_bits;

  // A warp's shared memory.
  struct Lists {
    Score scores[most_candidates];
    Candidates<most_candidates> candidates;
  };

  __device__ static Point centre(Point origin, Size map) {
    return on_map({origin.x + side / 2, origin.y + side / 2}, map);
  }
  __device__ static Point pixel(Point origin, int row, int column) {
    return {origin.x + lane() % 4 * columns + column, origin.y + lane() / 4 + row * 8};
  }

  __device__ RealTile(const Tree& tree, const Surface& surface, Point origin, Lists& lists)
      : tree_(tree), surface_(surface), origin_(origin), lists_(lists) {}

  // False if too many sites can win.
  __device__ bool label(Vector champion, Label* labels) {
    const Vector middle = surface_.at(centre(origin_, surface_.size));
    float square = 0;
    each_pixel([&](int row, int column) {
      const Vector gap = surface_.at(on_map(pixel(origin_, row, column), surface_.size)) - middle;
      const float3 offset = offsets_[row][column] = {float(gap.x), float(gap.y), float(gap.z)};
      square = fmaxf(square, offset.x * offset.x + offset.y * offset.y + offset.z * offset.z);
    });
    const Arena arena = Arena::of(middle, sqrtf(warp_max(square)) * 1.000001F, champion);
    count_ = lists_.candidates.gather(tree_, arena);
    if (count_ == 0) return false;
    Label found[rows][columns];
    if (count_ == 1) {
      each_pixel([&](int row, int column) { found[row][column] = site(0).label; });
    } else {
      paint(arena, found);
    }
    store(found, labels);
    return true;
  }

 private:
  template <class Visit>
  __device__ static void each_pixel(Visit visit) {
#pragma unroll
    for (int row = 0; row < rows; ++row) {
#pragma unroll
      for (int column = 0; column < columns; ++column) visit(row, column);
    }
  }

  __device__ RealSite site(std::size_t index) const {
    return lists_.candidates.site(tree_, index);
  }

  // A score's low bits give way to the candidate's index, so that a minimum also names the winner.
  __device__ void paint(const Arena& arena, Label (&found)[rows][columns]) {
    float magnitude = 0;
    for (int index = lane(); index < count_; index += 32) {
      const Score score = lists_.scores[index] = arena.score(site(index).at);
      magnitude = fmaxf(magnitude, arena.magnitude(score));
    }
    const float safe_lead = arena.safe_lead(warp_max(magnitude), index_bits);
    __syncwarp();
    float best[rows][columns];
    float second[rows][columns];
    each_pixel([&](int row, int column) { best[row][column] = second[row][column] = INFINITY; });
#pragma unroll 2
    for (int index = 0; index < count_; ++index) {
      const Score score = lists_.scores[index];
      each_pixel([&](int row, int column) {
        const float3 at = offsets_[row][column];
        const float of_row = fmaf(offsets_[row][0].z, score.per_z, score.at_centre);
        const float exact = fmaf(at.x, score.per_x, fmaf(at.y, score.per_y, of_row));
        const float packed = __int_as_float((__float_as_int(exact) & -most_candidates) | index);
        second[row][column] = fminf(second[row][column], fmaxf(best[row][column], packed));
        best[row][column] = fminf(best[row][column], packed);
      });
    }
    unsigned unsettled = 0;
    each_pixel([&](int row, int column) {
      found[row][column] = site(__float_as_uint(best[row][column]) % most_candidates).label;
      if (second[row][column] - best[row][column] <= safe_lead)
        unsettled |= 1U << (row * columns + column);
    });
    for (; unsettled != 0; unsettled &= unsettled - 1) {
      const int which = __ffs(unsettled) - 1;
      const Point at = on_map(pixel(origin_, which / columns, which % columns), surface_.size);
      const Label label = lists_.candidates.nearest(tree_, count_, surface_, at);
      each_pixel([&](int row, int column) {
        if (row * columns + column == which) found[row][column] = label;
      });
    }
  }

  __device__ void store(const Label (&found)[rows][columns], Label* labels) const {
    const Size map = surface_.size;
    each_pixel([&](int row, int column) {
      const Point at = pixel(origin_, row, column);
      if (!map.holds(at)) return;
      Label* to = labels + map.offset(at);
      const Label* four = found[row];
      if (map.width % columns != 0) {
        *to = four[column];
      } else if (column == 0) {
        __stcs(reinterpret_cast<uint4*>(to), {four[0], four[1], four[2], four[3]});
      }
    });
  }

  const Tree& tree_;
  const Surface& surface_;
  Point origin_;
  Lists& lists_;
  int count_ = 0;
  float3 offsets_[rows][columns];  // From the tile's centre.
};

}  // namespace voronoi
