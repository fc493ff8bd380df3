#pragma once

#include "cuda/primitives.hpp"
#include "remap/gather.hpp"

namespace xgrid {

// All arrays are in device memory.
class CudaRemapper {
 public:
  CudaRemapper(const Weights& weights, cudaStream_t stream);

  // Orders the overlaps by target cell. They must be finished.
  void prepare();
  void apply(const Slices& slices);

 private:
  Weights weights_;
  cudaStream_t stream_;
  Primitives primitives_;
  Rows rows_{};
  Scratch<std::size_t> starts_;
  Scratch<CellIndex> source_;
  Scratch<double> area_;
  Scratch<Slope> distance_;
  Scratch<std::size_t> source_starts_;
  Scratch<Slope> slopes_;
  Scratch<std::uint32_t> sorted_targets_;
  Scratch<std::uint32_t> order_;
};

}  // namespace xgrid
