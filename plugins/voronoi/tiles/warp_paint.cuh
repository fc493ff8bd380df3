// A warp's labelling of one tile from its candidates.
#pragma once

#include "tiles/warp_search.cuh"

namespace voronoi {

// A lane has four neighbouring pixels, for a 16-byte store, in each of several rows.
template <int Side>
struct LanePixels {
  static constexpr int lanes_per_row = Side / 4;
  static constexpr int row_step = 32 / lanes_per_row;
  static constexpr int rows = Side / row_step;

  __device__ static int u() { return lane() % lanes_per_row * 4; }
  __device__ static int v() { return lane() / lanes_per_row; }

  // Calls visit(row, column, score) for each of the lane's pixels.
  template <class Visit>
  __device__ static void score(const Candidate& candidate, Visit visit) {
    const int first = candidate.at_origin + u() * candidate.per_x + v() * candidate.per_y;
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const int leftmost = first + row * row_step * candidate.per_y;
#pragma unroll
      for (int column = 0; column < 4; ++column)
        visit(row, column, leftmost, column * candidate.per_x);
    }
  }

  template <class LabelOf>
  __device__ static void store(const Tile& tile, Size map, Label* labels, LabelOf label_of) {
    Label* first = labels + map.offset({tile.origin.x + u(), tile.origin.y + v()});
    const std::size_t stride = map.offset({0, row_step});
    if (map.width % 4 == 0 && tile.size.width == Side && tile.size.height == Side) {
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        __stcs(reinterpret_cast<uint4*>(first + row * stride),
               {label_of(row, 0), label_of(row, 1), label_of(row, 2), label_of(row, 3)});
      }
      return;
    }
#pragma unroll
    for (int row = 0; row < rows; ++row) {
#pragma unroll
      for (int column = 0; column < 4; ++column) {
        if (v() + row * row_step < tile.size.height && u() + column < tile.size.width) {
          first[row * stride + column] = label_of(row, column);
        }
      }
    }
  }
};

// Drops the candidates that some other one beats all over the tile. That pays where a candidate
// costs a lane 32 pixels. Differences of scores are taken, so those must be far from overflow.
template <int Side>
__device__ void drop_beaten(Candidate* list, int& count) {
  const Candidate mine = list[min(lane(), count - 1)];
  int margin = 0;
#pragma unroll 4
  for (int index = 0; index < count; ++index) {
    const Candidate other = list[index];
    const int slopes =
        __viaddmin_s32(mine.per_x, -other.per_x, 0) + __viaddmin_s32(mine.per_y, -other.per_y, 0);
    margin = max(margin, mine.at_origin - other.at_origin + slopes * (Side - 1));
  }
  const bool survives = lane() < count && margin == 0;
  const unsigned survivors = __ballot_sync(all_lanes, survives);
  __syncwarp();
  if (survives) list[lanes_below(survivors)] = mine;
  count = __popc(survivors);
  __syncwarp();
}

// Whether scores leave room for a rank, which they do unless sites are half a million pixels apart.
__device__ inline bool can_pack(const Candidate* list, int count) {
  const Candidate mine = list[min(lane(), count - 1)];
  return !__any_sync(all_lanes, abs(mine.per_x) + abs(mine.per_y) >= 1 << 20);
}

// Sorts up to 32 candidates by label, and multiplies their scores by 32 to put that rank in the low
// bits: a single minimum then also settles ties.
__device__ inline void pack_ranks(Candidate* list, int count) {
  const Candidate mine = list[min(lane(), count - 1)];
  int rank = 0;
#pragma unroll 4
  for (int other = 0; other < count; ++other) rank += list[other].label < mine.label ? 1 : 0;
  __syncwarp();
  if (lane() < count)
    list[rank] = {mine.at_origin * 32 + rank, mine.per_x * 32, mine.per_y * 32, mine.label};
  __syncwarp();
}

// Each of the lane's pixels' least packed score.
template <int Side>
struct PackedScores {
  int best[LanePixels<Side>::rows][4];

  __device__ PackedScores(const Candidate* list, int count) {
    LanePixels<Side>::score(Candidate(list[0]), [&](int row, int column, int leftmost, int step) {
      best[row][column] = leftmost + step;
    });
    for (int index = 1; index < count; ++index) {
      LanePixels<Side>::score(
          Candidate(list[index]), [&](int row, int column, int leftmost, int step) {
            best[row][column] = __viaddmin_s32(leftmost, step, best[row][column]);
          });
    }
  }
  __device__ int score(int row, int column) const { return best[row][column] >> 5; }
  __device__ Label label(const Candidate* list, int row, int column) const {
    return list[best[row][column] & 31].label;
  }
};

// Labels the tile from one list of at most 32 candidates. False if there are more.
template <int Side>
__device__ bool paint_if_sparse(const BudgetedSites& binned, const Tile& tile, Size map,
                                Label* labels, Candidate* list) {
  int count = 0;
  if (!gather_candidates(binned, tile, Side, list, count, [] { return false; })) return false;
  if (count == 1) {
    const Label only = list[0].label;
    LanePixels<Side>::store(tile, map, labels, [&](int, int) { return only; });
    return true;
  }
  if (!can_pack(list, count)) return false;
  if (count > 4) drop_beaten<Side>(list, count);
  pack_ranks(list, count);
  const PackedScores<Side> scores(list, count);
  LanePixels<Side>::store(tile, map, labels,
                          [&](int row, int column) { return scores.label(list, row, column); });
  return true;
}

// Labels the tile from any number of candidates, 32 at a time.
template <int Side>
__device__ void paint(const BudgetedSites& binned, const Tile& tile, Size map, Label* labels,
                      Candidate* list) {
  using Pixels = LanePixels<Side>;
  std::int64_t best[Pixels::rows][4];  // The score above the label.
  Pixels::score({}, [&](int row, int column, int, int) { best[row][column] = INT64_MAX; });
  const auto offer = [&](int row, int column, int score, Label label) {
    best[row][column] = min(best[row][column], std::int64_t{score} << 32 | label);
  };
  int count = 0;
  int batches = 0;
  const auto take_batch = [&] {
    if (++batches % 16 == 0) binned.budget.spend(6 * batches);  // A batch takes six steps' time.
    const int size = min(count, 32);
    count -= size;
    Candidate* batch = list + count;
    if (can_pack(batch, size)) {
      pack_ranks(batch, size);
      const PackedScores<Side> scores(batch, size);
      Pixels::score({}, [&](int row, int column, int, int) {
        offer(row, column, scores.score(row, column), scores.label(batch, row, column));
      });
    } else {
#pragma unroll 1
      for (int index = 0; index < size; ++index) {
        Pixels::score(batch[index], [&](int row, int column, int leftmost, int step) {
          offer(row, column, leftmost + step, batch[index].label);
        });
      }
    }
    __syncwarp();
    return true;
  };
  gather_candidates(binned, tile, Side, list, count, take_batch);
  take_batch();
  Pixels::store(tile, map, labels,
                [&](int row, int column) { return static_cast<Label>(best[row][column]); });
}

}  // namespace voronoi
