#pragma once

#include "cuda/primitives.hpp"
#include "search/index.hpp"

namespace xgrid {

// The cells of all windows are numbered in the order of the answer, and each gets a thread, so a
// cell at a pole with a thousand overlaps is no slower than a thousand cells with one.
class CudaIndexedSearch {
 public:
  // The grids are in device memory. `slab` candidates are clipped at a time, in 16 bytes each.
  CudaIndexedSearch(const GridPair& grids, cudaStream_t stream, std::size_t slab = 1 << 25);

  // Returns how many overlaps there are, and stores as many as there is room for.
  std::size_t run(const OverlapRoom& room, const Phases& phase = no_phases);

 private:
  template <class Model>
  Forest grow_forest();
  template <class Model, bool BoxesOnly>
  std::size_t search(const OverlapRoom& room, const Phases& phase);

  GridPair grids_;
  cudaStream_t stream_;
  std::size_t slab_;
  std::vector<Tile> target_tiles_;
  ForestPlan plan_;
  Primitives primitives_;
  Scratch<TreeShape> shapes_;
  Scratch<Bounds> leaves_;
  Scratch<SpaceBox> nodes_;
  Scratch<Bounds> source_bounds_;
  // For each source cell and target tile.
  Scratch<Window> windows_;
  Scratch<std::uint64_t> window_starts_;
  // For each warp of a slab, and for each of its candidates.
  Scratch<std::uint64_t> first_windows_;
  Scratch<std::uint64_t> kept_;
  Scratch<std::byte> records_;
};

}  // namespace xgrid
