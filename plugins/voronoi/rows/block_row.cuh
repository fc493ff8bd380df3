// A block's labelling of one row, from the nearest site of each column.
//
// Winners come in the order of their columns. So once two pixels are known, the one midway between
// them need try only the columns between their winners.
#pragma once

#include "map.hpp"
#include "warp.cuh"

namespace voronoi {

struct alignas(8) ColumnSite {
  std::int32_t y;
  Label label;
};

// For a column without sites: further from any pixel than any site.
inline constexpr std::int32_t no_row = 3 * max_coordinate;

inline constexpr int long_range = 32;

class BlockRow {
 public:
  __host__ __device__ static std::size_t bytes(std::int32_t width) {
    return std::size_t(padded(width) + 2) / 2 * 2 * (sizeof(ColumnSite) + sizeof(std::int32_t));
  }

  __device__ BlockRow(std::byte* memory, std::int32_t width)
      : width_(width),
        sites_(reinterpret_cast<ColumnSite*>(memory)),
        winners_(reinterpret_cast<std::int32_t*>(sites_ + padded(width) + 1)) {}

  __device__ ColumnSite& site(int column) const { return sites_[padded(column)]; }

  // Only the columns from `first` to `last` have sites.
  __device__ void solve(int y, int first, int last, Label* labels) const {
    const int warps = blockDim.x / 32;
    // Pixels count from 1 here, so that those of a level are the odd multiples of its step.
    for (int level = 31 - __clz(width_); level >= 0; --level) {
      __syncthreads();
      const int step = 1 << level;
      const int pixels = ((width_ >> level) + 1) / 2;
      const int per_warp = min(32, divide_up(pixels, warps));
      for (int from = threadIdx.x / 32 * per_warp; from < pixels; from += warps * per_warp) {
        const bool is_real = lane() < per_warp && from + lane() < pixels;
        const int x = is_real ? (2 * (from + lane()) + 1) * step - 1 : -1;
        const int low = x >= step ? winner(x - step) : first;
        const int high = is_real && x + step < width_ ? winner(x + step) : last;
        const int found = search({x, y}, low, is_real ? high : low);
        if (is_real) winner(x) = found;
      }
    }
    __syncthreads();
    for (int x = threadIdx.x; x < width_; x += blockDim.x)
      __stcs(labels + x, site(winner(x)).label);
  }

 private:
  // Lanes read at strides that are powers of two, which would otherwise share a bank.
  __host__ __device__ static int padded(int index) { return index + (index >> 4); }
  __device__ std::int32_t& winner(int x) const { return winners_[padded(x)]; }

  struct Best {
    std::uint64_t distance = UINT64_MAX;
    Label label = 0;
    int column = 0;
  };

  __device__ Best best_of(Point pixel, int low, int high, int stride) const {
    Best best;
#pragma unroll 4
    for (int column = low; column <= high; column += stride) {
      const ColumnSite offered = site(column);
      const std::uint64_t distance = squared_distance(pixel, {column, offered.y});
      if (distance < best.distance || (distance == best.distance && offered.label < best.label))
        best = {distance, offered.label, column};
    }
    return best;
  }

  // Each lane has a pixel of its own. The warp takes the long ranges together.
  __device__ int search(Point pixel, int low, int high) const {
    const bool is_long = high - low >= long_range;
    int found = low == high || is_long ? low : best_of(pixel, low, high, 1).column;
    for (unsigned owners = __ballot_sync(all_lanes, is_long); owners != 0; owners &= owners - 1) {
      const int owner = __ffs(owners) - 1;
      const Best best = best_of({__shfl_sync(all_lanes, pixel.x, owner), pixel.y},
                                __shfl_sync(all_lanes, low, owner) + lane(),
                                __shfl_sync(all_lanes, high, owner), 32);
      bool leads = true;
      for (const std::uint32_t word : {static_cast<std::uint32_t>(best.distance >> 32),
                                       static_cast<std::uint32_t>(best.distance), best.label}) {
        leads &= warp_min(leads ? word : UINT32_MAX) == word;
      }
      const int column = warp_min(leads ? best.column : UINT32_MAX);
      if (lane() == owner) found = column;
    }
    return found;
  }

  int width_;
  ColumnSite* sites_;
  std::int32_t* winners_;  // Columns.
};

}  // namespace voronoi
