#pragma once

#include "search/cuda_pairs.hpp"
#include "search/overlaps.hpp"
#include "search/window.hpp"

namespace xgrid {

// The candidates, from windows or from a tree, are numbered in the order of the answer. Each gets a
// thread, so a cell at a pole with a thousand overlaps is no slower than a thousand cells with one.
class CudaIndexedSearch {
 public:
  // The grids are in device memory. `slab` candidates are clipped at a time, in 16 bytes each.
  CudaIndexedSearch(const GridPair& grids, cudaStream_t stream, std::size_t slab = 1 << 25);

  // Returns how many overlaps there are, and stores as many as there is room for.
  std::size_t run(const OverlapRoom& room, const Phases& phase = no_phases);

 private:
  template <class Model>
  std::size_t search_windows(Model model, const OverlapRoom& room, const Phases& phase);
  template <class Model>
  std::size_t search_tree(Model model, const OverlapRoom& room, const Phases& phase);
  template <class Candidates>
  std::size_t clip(Candidates candidates, std::uint64_t count, const OverlapRoom& room);

  GridPair grids_;
  cudaStream_t stream_;
  std::size_t slab_;
  std::vector<Tile> target_tiles_;
  Primitives primitives_;
  CudaPairFinder finder_;
  Scratch<Bounds> source_bounds_;
  Scratch<Bounds> target_bounds_;
  // For each source cell.
  Scratch<Window> windows_;
  Scratch<std::uint64_t> window_starts_;
  // For each warp of candidates.
  Scratch<CellIndex> first_sources_;
  // For each warp of a slab, and for each of its candidates.
  Scratch<std::uint64_t> kept_;
  Scratch<std::byte> records_;
};

}  // namespace xgrid
