#pragma once

#include "real/cuda_tree.hpp"

namespace voronoi {

// A warp per tile takes the sites that can win there from a tree. A tile with too many is cut into
// strips, and in a strip with too many each pixel searches the tree. Call bin, then label, on
// device memory; neither waits. The labels must be aligned to 16 bytes.
class CudaRealTiles {
 public:
  CudaRealTiles(const Surface& surface, std::size_t sites, cudaStream_t stream);

  void bin(std::span<const Vector> sites);
  void label(std::span<Label> labels) const;

 private:
  Surface surface_;
  cudaStream_t stream_;
  const Vector* sites_ = nullptr;
  CudaTree tree_;
  unsigned multiprocessors_;
  assay::DeviceBuffer<std::uint32_t> crowded_;  // How many tiles are, and then their numbers.
  assay::DeviceBuffer<Label> champions_;        // Of each tile, and later of each strip.
};

}  // namespace voronoi
