#pragma once

#include "grid/ring_search.hpp"

#include <assay/support/cuda.hpp>

namespace voronoi {

// Bins with Thrust, and searches with a thread per pixel. Call bin, then label, on device memory.
class CudaGrid {
 public:
  CudaGrid(Size size, std::size_t sites, std::int32_t bins, cudaStream_t stream)
      : size_(size),
        grid_(Grid::of(size, bins, sites)),
        stream_(stream),
        keys_(sites),
        starts_(grid_.count() + 1),
        sorted_(sites) {}

  void bin(std::span<const Point> sites);
  void label(std::span<Label> labels) const;

 private:
  Size size_;
  Grid grid_;
  cudaStream_t stream_;
  assay::DeviceBuffer<std::uint32_t> keys_;
  assay::DeviceBuffer<std::uint32_t> starts_;
  assay::DeviceBuffer<Site> sorted_;
};

}  // namespace voronoi
