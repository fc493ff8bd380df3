// A block's labelling of one row, from the nearest site of each column.
//
// Winners come in the order of their columns. So once two pixels are known, the one midway between
// them need try only the columns between their winners.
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
    // Counted from 1, the pixels of a level are the odd multiples of its step.
    for (int level = 31 - __clz(width_); level >= 0; --level) {
      __syncthreads();
      const int step = 1 << level;
      const int pixels = ((width_ >> level) + 1) / 2;
      const int team_bits = clamped(__clz(pixels - 1) - __clz(blockDim.x - 1), 0, 5);
      for (int thread = threadIdx.x; thread - lane() < pixels << team_bits; thread += blockDim.x) {
        const int x = ((thread >> team_bits) * 2 + 1 << level) - 1;
        const bool is_real = x < width_;
        const int low = is_real && x >= step ? winner(x - step) : first;
        const int high = x + step < width_ ? winner(x + step) : is_real ? last : first;
        const int found =
            __all_sync(all_lanes, low == high) ? low : search(x, low, high, 1 << team_bits);
        if (is_real && (thread & (1 << team_bits) - 1) == 0) winner(x) = found;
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

  // A team of lanes shares the columns.
  template <int Unrolled>
  __device__ int best_column(int x, int low, int high, int team) const {
    Best best;
#pragma unroll Unrolled
    for (int column = low + (lane() & team - 1); column <= high; column += team) {
      const Entry offered = entry(column);
      best.offer({offered.height - Score{2 * x} * column, offered.label, column});
    }
    for (int step = team / 2; step > 0; step /= 2) {
      best.offer({__shfl_xor_sync(all_lanes, best.score, step),
                  __shfl_xor_sync(all_lanes, best.label, step),
                  __shfl_xor_sync(all_lanes, best.column, step)});
    }
    return best.column;
  }

  // Each team has a pixel of its own. The whole warp takes those with many columns.
  __device__ int search(int x, int low, int high, int team) const {
    const bool is_long = high - low > 24 * team;
    int found = best_column<1>(x, low, is_long ? -1 : high, team);
    const bool leads = (lane() & team - 1) == 0;
    for (unsigned owners = __ballot_sync(all_lanes, is_long && leads); owners != 0;
         owners &= owners - 1) {
      const int owner = __ffs(owners) - 1;
      const int column =
          best_column<8>(__shfl_sync(all_lanes, x, owner), __shfl_sync(all_lanes, low, owner),
                         __shfl_sync(all_lanes, high, owner), 32);
      if (lane() == owner) found = column;
    }
    return found;
  }

  int width_;
  Entry* entries_;
  Index* winners_;  // Columns.
};

}  // namespace voronoi
