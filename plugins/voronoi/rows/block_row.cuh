// A block's labelling of one row, from the nearest site of each column.
//
// Winners come in the order of their columns. So once two pixels are known, the three that quarter
// the stretch between them need try only the columns between their winners.
#pragma once

#include "map.hpp"
#include "warp.cuh"

#include <type_traits>

namespace voronoi {

// Up to this side, any squared distance fits in 30 bits.
inline constexpr std::int32_t small_side_limit = 23'170;

template <bool IsSmall>
class BlockRow {
 public:
  using Score = std::conditional_t<IsSmall, std::int32_t, std::int64_t>;
  using Index = std::conditional_t<IsSmall, std::uint16_t, std::int32_t>;

  // A site's squared distance at pixel x, less x squared, is its height - 2 x times its column.
  struct alignas(2 * sizeof(Score)) Entry {
    Score height;
    Label label;
  };

  // For a column without sites. It loses at every pixel.
  static constexpr Score endless = IsSmall ? INT32_MAX : INT64_MAX;

  __host__ __device__ static std::size_t bytes(std::int32_t width) {
    return std::size_t(padded(width) + 8) / 8 * 8 * (sizeof(Entry) + sizeof(Index));
  }

  __device__ BlockRow(std::byte* memory, std::int32_t width)
      : width_(width),
        entries_(reinterpret_cast<Entry*>(memory)),
        winners_(reinterpret_cast<Index*>(entries_ + padded(width) + 1)) {}

  __device__ Entry& entry(int column) const { return entries_[padded(column)]; }

  // Only the columns from `first` to `last` have sites. The block's size is a power of two.
  __device__ void solve(int first, int last, Label* labels) const {
    // Counted from 1, the pixels of a level are multiples of its step. The top level has them all.
    const int top = (31 - __clz(width_ / 2 | 1)) & ~1;
    for (int level = top; level >= 0; level -= 2) {
      __syncthreads();
      const int step = 1 << level;
      const int spacing = level == top ? 3 : 4;
      const int trios =
          level == top ? divide_up(width_ >> level, 3) : divide_up(width_ >> level, 4);
      const int team_bits = clamped(__clz(trios - 1) - __clz(blockDim.x - 1), 0, 5);
      for (int thread = threadIdx.x; thread - lane() < trios << team_bits; thread += blockDim.x) {
        const int x = (((thread >> team_bits) * spacing + 1) << level) - 1;
        const int low = level < top && x < width_ && x >= step ? winner(x - step) : first;
        const int high = level < top && x + 3 * step < width_ ? winner(x + 3 * step)
                         : x < width_                         ? last
                                                              : first;
        const int3 found = __all_sync(all_lanes, low == high)
                               ? int3{low, low, low}
                               : search(x, step, low, high, 1 << team_bits);
        if ((thread & ((1 << team_bits) - 1)) != 0) continue;
        if (x < width_) winner(x) = found.x;
        if (x + step < width_) winner(x + step) = found.y;
        if (x + 2 * step < width_) winner(x + 2 * step) = found.z;
      }
    }
    __syncthreads();
#pragma unroll 4
    for (int x = threadIdx.x; x < width_; x += blockDim.x)
      __stcs(labels + x, entry(winner(x)).label);
  }

 private:
  // Lanes read at strides that are powers of two, which would otherwise share a bank.
  __host__ __device__ static int padded(int index) {
    return index + (index >> 4);
  }
  __device__ Index& winner(int x) const {
    return winners_[padded(x)];
  }

  struct Best {
    Score score = endless;
    Label label = UINT32_MAX;
    int column = 0;

    __device__ void offer(Best other) {
      if constexpr (IsSmall) {  // One comparison of 64 bits.
        if (other.key() < key()) *this = other;
      } else if (other.score < score || (other.score == score && other.label < label)) {
        *this = other;
      }
    }
    __device__ std::int64_t key() const { return std::int64_t{score} << 32 | label; }
  };

  // For the pixels x, x + step and x + 2 step. A team of lanes shares the columns.
  __device__ int3 best_columns(int x, int step, int low, int high, int team) const {
    Score slopes[3];
    for (int pixel = 0; pixel < 3; ++pixel) slopes[pixel] = -2 * min(x + pixel * step, width_ - 1);
    Best best[3];
    int column = low + (lane() & (team - 1));
    Entry next = entry(min(column, width_ - 1));
#pragma unroll 1
    for (; column <= high; column += team) {
      const Entry offered = next;
      next = entry(min(column + team, high));  // Early, to hide its latency.
      for (int pixel = 0; pixel < 3; ++pixel)
        best[pixel].offer({offered.height + slopes[pixel] * column, offered.label, column});
    }
    for (int away = team / 2; away > 0; away /= 2) {
      for (Best& own : best) {
        own.offer({__shfl_xor_sync(all_lanes, own.score, away),
                   __shfl_xor_sync(all_lanes, own.label, away),
                   __shfl_xor_sync(all_lanes, own.column, away)});
      }
    }
    return {best[0].column, best[1].column, best[2].column};
  }

  // Each team has pixels of its own. The whole warp takes those with many columns.
  __device__ int3 search(int x, int step, int low, int high, int team) const {
    const bool is_long = team < 32 && high - low > 40 * team;
    int3 found = best_columns(x, step, low, is_long ? -1 : high, team);
    const bool leads = (lane() & (team - 1)) == 0;
    for (unsigned owners = __ballot_sync(all_lanes, is_long && leads); owners != 0;
         owners &= owners - 1) {
      const int owner = __ffs(owners) - 1;
      const int3 columns =
          best_columns(__shfl_sync(all_lanes, x, owner), step, __shfl_sync(all_lanes, low, owner),
                       __shfl_sync(all_lanes, high, owner), 32);
      if (lane() == owner) found = columns;
    }
    return found;
  }

  int width_;
  Entry* entries_;
  Index* winners_;  // Columns.
};

}  // namespace voronoi
