#pragma once

#include "rows/cuda_rows.hpp"
#include "tiles/cuda_off_map.hpp"
#include "tiles/geometry.hpp"

#include <assay/support/cuda.hpp>

#include <optional>
#include <span>

namespace voronoi {

// A warp per tile gathers the sites that can win there, and writes each pixel once. Sites that are
// too crowded for that go to CudaRows, or if any is off the map to CudaRealTiles. Call bin, then
// label, on device memory. The labels must be aligned to 16 bytes. Nothing waits, unless sites may
// lie outside.
class CudaTiles {
 public:
  CudaTiles(Size size, std::size_t sites, bool may_lie_outside, cudaStream_t stream);

  void bin(std::span<const Point> sites);
  void label(std::span<Label> labels);

 private:
  Progress* progress() const {
    return reinterpret_cast<Progress*>(starts_.data() + bins_.count() + 1);
  }
  bool starts_with_rows() const;

  Size size_;
  Bins bins_;
  cudaStream_t stream_;
  std::span<const Point> sites_;
  // The tiles' budget, which is never reached without rows to take over.
  float steps_ = 1e30F;
  std::uint32_t longest_search_ = 1 << 26;
  assay::DeviceBuffer<std::uint32_t>
      starts_;  // The progress follows them, so that one memset clears both.
  assay::DeviceBuffer<std::uint32_t> ranks_;
  assay::DeviceBuffer<Site> sorted_;
  assay::DeviceBuffer<std::byte> scan_storage_;
  std::optional<CudaRows> rows_;
  std::optional<CudaOffMap> off_map_;
};

}  // namespace voronoi
