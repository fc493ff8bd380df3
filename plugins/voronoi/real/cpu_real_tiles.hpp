#pragma once

#include "real/cpu_tree.hpp"

namespace voronoi {

// Each large tile takes the sites that can win there from a tree, and is quartered until few are
// left to compare with SIMD. Where there are too many, each pixel searches the tree. Call bin, then
// label.
class CpuRealTiles {
 public:
  CpuRealTiles(const Surface& surface, int threads) : surface_(surface), threads_(threads) {}

  void bin(std::span<const Vector> sites) { tree_.build(sites); }
  void label(std::span<Label> labels) const;

 private:
  Surface surface_;
  int threads_;
  CpuTree tree_;
};

}  // namespace voronoi
