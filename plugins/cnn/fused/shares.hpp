// How many bands each block takes. Long shares write fewer partial scores, but the GPU would wait
// for the last of them. So the first images go through in one share, the next in groups of bands,
// and the last band by band. The sums are in the same order either way.
#pragma once

#include "fused/plan.hpp"

namespace cnn {

// Threads that add up a score's groups. It depends on the shape alone, as the order of the sum
// must.
inline int lanes_for_groups(int groups) {
  return groups > 16 ? 32 : 1;
}

// Consecutive images that are shared out alike.
struct Stretch {
  std::size_t first_image;
  unsigned first_block;
  int part_bands;
  int parts;
  int group_parts;
};

struct Shares {
  // For a GPU that runs `resident` blocks at once.
  Shares(const Plan& plan, std::size_t images, std::size_t resident);
  // For a dense layer of its own.
  explicit Shares(int parts) : stretches{{}, {}, {0, 0, 1, parts, 1}} {}

  ASSAY_HOST_DEVICE Stretch of_block(unsigned block) const {
    return stretches[block >= stretches[2].first_block   ? 2
                     : block >= stretches[1].first_block ? 1
                                                         : 0];
  }
  ASSAY_HOST_DEVICE Stretch of_image(std::size_t image) const {
    return stretches[image >= stretches[2].first_image   ? 2
                     : image >= stretches[1].first_image ? 1
                                                         : 0];
  }

  Stretch stretches[3];
  unsigned blocks = 0;
  unsigned staggered = 0;  // The first blocks, which start one after another.
};

}  // namespace cnn
