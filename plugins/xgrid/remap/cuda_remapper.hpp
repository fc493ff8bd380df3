#pragma once

#include "cuda/primitives.hpp"
#include "remap/gather.hpp"

namespace xgrid {

// Long rows, cut into pieces for a warp each.
struct RowPieces {
  std::size_t count;
  std::uint64_t* starts;  // The number of each target cell's first, and one more.
  CellIndex* targets;
};

// A short row gets a thread, and a long one as many warps as it needs. All arrays are in device
// memory.
class CudaRemapper {
 public:
  CudaRemapper(const Weights& weights, cudaStream_t stream);

  // Orders the overlaps by target cell. They must be finished.
  void prepare();
  void apply(const Slices& slices);

 private:
  void cut_long_rows();
  template <class Sum>
  void gather(const Pass& pass);

  Weights weights_;
  cudaStream_t stream_;
  Primitives primitives_;
  Rows rows_{};
  RowPieces pieces_{};
  Scratch<std::size_t> starts_;
  Scratch<CellIndex> source_;
  Scratch<double> area_;
  Scratch<Slope> distance_;
  Scratch<std::size_t> source_starts_;
  Scratch<Slope> slopes_;
  Scratch<std::uint64_t> piece_starts_;
  Scratch<CellIndex> piece_targets_;
  Scratch<std::byte> piece_sums_;
  Scratch<std::uint32_t> sorted_targets_;
  Scratch<std::uint32_t> order_;
};

}  // namespace xgrid
