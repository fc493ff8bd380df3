#pragma once

#include "cuda/primitives.hpp"
#include "search/overlaps.hpp"

namespace xgrid {

// The two passes of fregrid_gpu, a thread to a source cell. The first tries every target cell's
// bounds, for an upper bound on the overlaps and the range that holds them; the second clips.
class UpperBoundSearch {
 public:
  // The grids are in device memory.
  UpperBoundSearch(const GridPair& grids, cudaStream_t stream);

  // Returns how many overlaps there are, and stores as many as there is room for.
  std::size_t run(const OverlapRoom& room, const Phases& phase = no_phases);

 private:
  template <class Model>
  std::size_t search(Model model, const OverlapRoom& room, const Phases& phase);

  GridPair grids_;
  cudaStream_t stream_;
  std::vector<Tile> source_tiles_;
  std::vector<Tile> target_tiles_;
  Primitives primitives_;
  Scratch<Bounds> bounds_;
  // For each source cell and target tile.
  Scratch<CellIndex> ranges_;
  Scratch<std::uint64_t> slots_;
  Scratch<std::uint64_t> kept_;
  // For each slot.
  Scratch<CellIndex> slot_targets_;
  Scratch<double> slot_areas_;
};

}  // namespace xgrid
