// A warp's labelling of one tile on real points. All 32 lanes call each of these.
#pragma once

#include "real/arena.hpp"
#include "tile.hpp"
#include "warp.cuh"

namespace voronoi {

inline constexpr int index_bits = 7;
inline constexpr int most_candidates = 1 << index_bits;

// A warp's shared memory.
struct RealLists {
  Score scores[most_candidates];
  // The nodes of one level and of the next. The last list is of sites, by their place in the
  // leaves.
  std::uint32_t indices[2][most_candidates];
};

// Each lane has Columns neighbouring pixels, in each of Rows rows.
template <int Width, int Height, int Columns>
class RealTile {
 public:
  static constexpr int lanes_per_row = Width / Columns;
  static constexpr int row_step = 32 / lanes_per_row;
  static constexpr int rows = Height / row_step;

  // Pixels off the map stand in for the nearest on it.
  __device__ static Point on_map(Point pixel, Size map) {
    return {min(pixel.x, map.width - 1), min(pixel.y, map.height - 1)};
  }
  __device__ static Point centre(Point origin, Size map) {
    return on_map({origin.x + Width / 2, origin.y + Height / 2}, map);
  }
  __device__ static Point pixel(Point origin, int row, int column) {
    return {origin.x + lane() % lanes_per_row * Columns + column,
            origin.y + lane() / lanes_per_row + row * row_step};
  }

  __device__ RealTile(const Tree& tree, const Surface& surface, Point origin, RealLists& lists)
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
    if (!gather(arena)) return false;
    Label found[rows][Columns];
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
      for (int column = 0; column < Columns; ++column) visit(row, column);
    }
  }

  __device__ RealSite site(std::size_t candidate) const {
    const std::uint32_t place = lists_.indices[1][candidate];
    return tree_.leaves[place / fan][place % fan];
  }

  // Goes down a level at a time, with a lane for each child of four nodes.
  __device__ bool gather(const Arena& arena) {
    count_ = 1;
    if (lane() == 0) lists_.indices[tree_.top % 2][0] = 0;
    __syncwarp();
    for (int level = tree_.top; level >= 0; --level) {
      const int children = count_ * fan;
      count_ = 0;
      for (int first = 0; first < children; first += 32) {
        const std::uint32_t parent =
            lists_.indices[level % 2][min(first + lane(), children - 1) / fan];
        const std::uint32_t child = lane() % fan;
        const bool passes =
            (first + lane() < children) &
            (level > 0 ? arena.may_hold_winner(tree_.branch(Node::at(level, parent))[child])
                       : arena.can_win(tree_.leaves[parent][child].at));
        const unsigned passed = __ballot_sync(all_lanes, passes);
        if (count_ + __popc(passed) > most_candidates) return false;
        if (passes)
          lists_.indices[1 - level % 2][count_ + lanes_below(passed)] = parent * fan + child;
        count_ += __popc(passed);
      }
      __syncwarp();
    }
    return true;
  }

  // A score's low bits give way to the candidate's index, so that a minimum also names the winner.
  __device__ void paint(const Arena& arena, Label (&found)[rows][Columns]) {
    float magnitude = 0;
    for (int index = lane(); index < count_; index += 32) {
      const Score score = lists_.scores[index] = arena.score(site(index).at);
      magnitude = fmaxf(magnitude, arena.magnitude(score));
    }
    const float safe_lead = arena.safe_lead(warp_max(magnitude), index_bits);
    __syncwarp();
    float best[rows][Columns];
    float second[rows][Columns];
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
        unsettled |= 1U << (row * Columns + column);
    });
    for (; unsettled != 0; unsettled &= unsettled - 1) {
      const int which = __ffs(unsettled) - 1;
      const Point at = on_map(pixel(origin_, which / Columns, which % Columns), surface_.size);
      const Label label =
          nearest_among(surface_, at, count_, [&](std::size_t index) { return site(index); });
      each_pixel([&](int row, int column) {
        if (row * Columns + column == which) found[row][column] = label;
      });
    }
  }

  __device__ void store(const Label (&found)[rows][Columns], Label* labels) const {
    const Size map = surface_.size;
    each_pixel([&](int row, int column) {
      const Point at = pixel(origin_, row, column);
      if (!map.holds(at)) return;
      if constexpr (Columns == 4) {
        if (map.width % 4 == 0) {
          const Label* four = found[row];
          if (column == 0)
            __stcs(reinterpret_cast<uint4*>(labels + map.offset(at)),
                   {four[0], four[1], four[2], four[3]});
          return;
        }
      }
      labels[map.offset(at)] = found[row][column];
    });
  }

  const Tree& tree_;
  const Surface& surface_;
  Point origin_;
  RealLists& lists_;
  int count_ = 0;
  float3 offsets_[rows][Columns];  // From the tile's centre.
};

}  // namespace voronoi
