#pragma once

#include "real/cuda_real_tiles.hpp"
#include "rows/cuda_rows.hpp"

namespace voronoi {

// The rows take only sites on the map. With others, whole pixels are solved as real points.
class CudaOffMap {
 public:
  CudaOffMap(Size size, std::size_t sites, cudaStream_t stream);

  // Waits for the tiles. If they gave up and a site is off the map, it labels that and returns
  // true.
  bool label(std::span<const Point> sites, const Progress* progress, std::span<Label> labels);

 private:
  Size size_;
  cudaStream_t stream_;
  assay::Pinned<bool> is_needed_ = assay::make_pinned<bool>();
  assay::DeviceBuffer<Column> columns_;
  assay::DeviceBuffer<Row> rows_;
  assay::DeviceBuffer<Vector> sites_;
  CudaRealTiles solver_;
};

}  // namespace voronoi
