#pragma once

#include "tiles/geometry.hpp"

#include <assay/support/cuda.hpp>

#include <span>

namespace voronoi {

// A warp per tile gathers the sites that can win there, and writes each pixel once. Call bin, then
// label, on device memory; neither waits. The labels must be aligned to 16 bytes.
class CudaTiles {
 public:
  CudaTiles(Size size, std::size_t sites, cudaStream_t stream);

  void bin(std::span<const Point> sites);
  void label(std::span<Label> labels) const;

 private:
  Size size_;
  Bins bins_;
  cudaStream_t stream_;
  assay::DeviceBuffer<std::uint32_t> starts_;
  assay::DeviceBuffer<std::uint32_t> ranks_;
  assay::DeviceBuffer<Site> sorted_;
  assay::DeviceBuffer<std::byte> scan_storage_;
};

}  // namespace voronoi
