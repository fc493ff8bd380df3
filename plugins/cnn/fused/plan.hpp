// How the GPU cuts up a network. It depends on the shape and not on the batch, so that a score is
// summed in the same order in any batch.
#pragma once

#include "network.hpp"

namespace cnn {

// A warp multiplies 16 images x 4 taps by 4 taps x 8 filters at a time.
constexpr int fragment_rows = 16;
constexpr int fragment_depth = 4;
constexpr int fragment_columns = 8;

// With more outputs than this, the dense layer is a kernel of its own.
constexpr int most_fused_outputs = 2 * fragment_columns;

constexpr int sector_bytes = 32;

constexpr int most_warps = 4;  // In a block.

// Divides numbers below 2^15 with one multiplication.
struct Divisor {
  Divisor(int divisor = 1) : value(divisor), reciprocal((1U << 31) / divisor + 1) {}

  ASSAY_HOST_DEVICE int into(int number) const {
    return static_cast<int>(std::uint64_t{2U * number} * reciprocal >> 32);
  }

  int value;
  std::uint32_t reciprocal;
};

struct Extent {
  int rows = 1;
  int columns = 1;

  ASSAY_HOST_DEVICE int area() const { return rows * columns; }
};

// A warp's job is one bank of filters on one patch of all the block's images. A tile is the jobs
// whose pixels are in shared memory together: whole, or for large filters a chunk of taps at a
// time. Scores are summed over a band of tiles, then over a group of bands, then over the groups.
struct Plan {
  Plan(const Shape& shape, int real_bytes, int most_shared_bytes, bool may_hold_taps);

  ASSAY_HOST_DEVICE int images() const { return image_fragments * fragment_rows; }
  ASSAY_HOST_DEVICE bool is_fused() const { return shape.outputs <= most_fused_outputs; }
  ASSAY_HOST_DEVICE int tile_count() const { return tiles.area() * bank_tiles; }
  ASSAY_HOST_DEVICE int bands() const { return divide_up(tile_count(), band_tiles); }

  bool has_few_filters() const { return image_fragments == 1; }
  // Whether they stay in registers, as those of filters up to 5 x 5 can.
  bool holds_taps() const {
    return may_hold_taps && has_few_filters() && shape.filter_side <= 5 && chunks.area() == 1;
  }
  // Of each tap in shared memory. Many filters are read through the cache instead.
  int staged_tap_bytes() const {
    return has_few_filters() ? filter_fragments * fragment_columns * 8 : 0;
  }
  ASSAY_HOST_DEVICE int patch_weights() const {
    return is_fused() ? tile_filters * shape.outputs : 0;
  }

  Shape shape;
  bool may_hold_taps;
  Divisor outputs = shape.outputs;
  int across;            // Patches.
  int used_side;         // Their pixels.
  int image_fragments;   // In a job.
  int filter_fragments;  // In a bank.
  int banks;
  int warps;
  bool warps_share_job = false;  // A large filter has too few patches to give each its own.

  Divisor tile_banks;
  int bank_tiles;
  int tile_filters;   // Whose weights are packed together.
  int tile_rows = 1;  // In patches.
  Divisor tile_columns;
  Extent tiles;
  Extent chunk;  // In taps.
  Extent chunks;
  int steps;  // Fragments of taps in a chunk.
  int band_tiles;
  int group_bands;

  // A load from the L2 cache would queue behind the pixels, so all that a tile needs comes with
  // them.
  int width;
  int pitch;
  int image_stride;
  int copy_size;  // Pixels that a thread copies at once.
  Divisor row_copies;
  Divisor image_copies;
  bool has_long_runs;  // Of contiguous and aligned pixels.
  struct {
    int weights, taps, offsets, exchange, totals;
  } at;  // In bytes of shared memory, after the pixels.
  int shared_bytes = 0;
};

}  // namespace cnn
