#pragma once

#include "map.hpp"

#include <assay/support/cuda.hpp>

#include <span>

namespace voronoi {

// In device memory. It must be all zeros before the tiles start.
struct Progress {
  std::uint32_t has_given_up;  // Set by the tiles, to leave the map to the rows.
  std::uint32_t spent;         // By the tiles.
  std::uint32_t next_task;     // Of the rows.
  std::uint32_t tasks_done;
};

// A distance transform like CpuRows, with a block per row. The sites must be on the map.
class CudaRows {
 public:
  CudaRows(Size size, cudaStream_t stream);

  // Whether it is only this GPU that keeps the rows of such a map in global memory.
  static bool lacks_shared_memory(Size size);

  // It is a single kernel, which ends at once unless the tiles have given up. Does not wait.
  void label(std::span<const Point> sites, Progress* progress, std::span<Label> labels) const;

  // Roughly what that takes on an H100, when it does run.
  float microseconds() const;

 private:
  Size size_;
  cudaStream_t stream_;
  unsigned threads_;
  unsigned blocks_;
  int rows_per_task_;
  std::size_t shared_bytes_;  // 0 for a large map, whose rows are in global memory.
  bool may_start_early_;
  assay::DeviceBuffer<std::uint32_t> masks_;
  assay::DeviceBuffer<std::int32_t> neighbours_;
  assay::DeviceBuffer<std::byte> large_rows_;
};

}  // namespace voronoi
