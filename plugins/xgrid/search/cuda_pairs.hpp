#pragma once

#include "cuda/primitives.hpp"
#include "search/box_tree.hpp"

#include <span>

namespace xgrid {

// Pairs of a source and a target cell, in the order of the answer.
struct CellPairs {
  std::uint64_t count;
  const std::uint64_t* packed;
  int target_bits;

  ASSAY_HOST_DEVICE CellIndex source(std::uint64_t index) const {
    return static_cast<CellIndex>(packed[index] >> target_bits);
  }
  ASSAY_HOST_DEVICE CellIndex target(std::uint64_t index) const {
    return static_cast<CellIndex>(packed[index] & ((std::uint64_t{1} << target_bits) - 1));
  }
};

// Finds the pairs whose bounds meet or come close. The grid with the larger cells goes into a tree,
// so that each cell of the other finds only a few.
class CudaPairFinder {
 public:
  explicit CudaPairFinder(cudaStream_t stream) : stream_(stream), primitives_(stream) {}

  // All are in device memory. The pairs last until the next call.
  CellPairs find(std::span<const Bounds> source, std::span<const Bounds> target);

 private:
  BoxTree build_tree(std::span<const Bounds> cells);

  cudaStream_t stream_;
  Primitives primitives_;
  Scratch<RoughBox> boxes_;
  Scratch<CellIndex> leaf_cells_;
  // For each cell that looks into the tree.
  Scratch<std::uint64_t> starts_;
  Scratch<CellIndex> first_finds_;
  // The tree's keys, and then the pairs.
  Scratch<std::uint64_t> keys_;
  Scratch<std::uint64_t> spare_keys_;
};

}  // namespace xgrid
