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

// In a block.
constexpr int most_warps(int image_fragments) {
  return image_fragments == 1 ? 8 : 6;
}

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
  Plan(const Shape& shape, int real_bytes);

  ASSAY_HOST_DEVICE int images() const { return image_fragments * fragment_rows; }
  ASSAY_HOST_DEVICE bool is_fused() const { return shape.outputs <= most_fused_outputs; }
  ASSAY_HOST_DEVICE int tile_count() const { return tiles.area() * bank_tiles; }
  ASSAY_HOST_DEVICE int bands() const { return divide_up(tile_count(), band_tiles); }

  Shape shape;
  int image_fragments;   // In a job.
  int filter_fragments;  // In a bank.
  int banks;
  int warps;

  Divisor tile_banks;
  int bank_tiles;
  int tile_rows;  // In patches.
  Divisor tile_columns;
  Extent tiles;
  Extent chunk;  // In taps.
  Extent chunks;
  int steps;  // Fragments of taps in a chunk.
  int band_tiles;
  int group_bands;

  // The pixels in shared memory.
  int copy_size;  // Pixels that a thread copies at once.
  Divisor row_copies;
  Divisor image_copies;
  int image_stride;
  int stage_bytes;  // The sums of the warps take the pixels' place at the end of a band.
  int shared_bytes;
};

}  // namespace cnn
